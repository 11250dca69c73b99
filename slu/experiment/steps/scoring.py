"""Stage 12."""

from pathlib import Path

from slu.experiment.run import DATA, GRAPHS, LANG, Run
from slu.experiment.steps import graphs, training
from slu.experiment.task import OUTPUT, Task
from slu.graph.settings import TRANSCRIPT
from slu.report.settings import FILES, Decode, Graphs, Report

SCORES = Path("exp/scores")


def tasks(run: Run) -> list[Task]:
    config = run.config
    decodes = [
        Decode(system.name, seed, name, set_name, str(output))
        for system, seed, name, set_name, output in run.decodes()
        if (DATA / set_name / "semantic").exists()
    ]
    recognised = [
        Graphs(name, set_name, str(GRAPHS / name / set_name))
        for name, set_name in graphs.needed(run)
        if (DATA / set_name / "text").exists()
    ]
    curves = {
        str(part.relative_to("exp/networks")): str(part / "curve.json")
        for system in run.systems
        for part in training.part_dirs(run, system, config.seeds[0])
    }
    report = Report(
        title=" ".join(
            [
                Path(run.recipe).name,
                *(each for each in config.corpus.options.values() if each.isalnum()),
            ]
        ),
        note=config.corpus.note,
        command=run.command,
        data=str(DATA),
        decodes=decodes,
        graphs=recognised,
        curves=curves,
        packable=run.known_inputs(config.pack_inputs, "pack_inputs")
        or [name for name in run.inputs if name != TRANSCRIPT],
        published=[
            row for row in config.published if row.options.items() <= config.corpus.options.items()
        ],
    )
    inputs = [
        LANG,
        *(Path(each.directory) for each in decodes),
        *(Path(each.directory) for each in recognised),
    ]
    tables = [DATA / name / table for name in run.sets for table in ("text", "semantic", "tags")]
    return [Task.of(SCORES, ["slu", "report", report, OUTPUT], inputs, tables, links=list(FILES))]
