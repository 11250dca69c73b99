"""Compile the kernels that a model uses, so that no later process waits for them."""

from argparse import ArgumentParser, Namespace

from slu.model import Model


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL_DIR")
    parser.add_argument("--text", action="store_true", help="leave out the recogniser's")


def run(args: Namespace) -> None:
    model = Model(args.model)
    forms = [next(iter(index.forms)) for index, _ in model.domain.lexicons[:3]]
    text = " ".join([*forms, "a b 1 2"])
    # A listed value, a misheard one, and a word graph.
    list(model.parse_many([text, text[1:], [text, text[1:], text[:-2]]]))
    if model.hears and not args.text:
        model.warm_up()
