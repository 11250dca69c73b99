"""Reading a recogniser in Hugging Face's format, and exporting it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import langcodes
import msgspec
import numpy as np
import transformers
from torch import Tensor, nn
from transformers.convert_slow_tokenizer import bytes_to_unicode

from slu.asr import whisper
from slu.asr.extraction import Extraction, Extractor
from slu.asr.pretrained import Decoder, Layout, PretrainedRecogniser
from slu.asr.recogniser import Recogniser
from slu.asr.settings import LAYOUT, FeatureSettings
from slu.errors import InputError
from slu.files import write_json
from slu.runtime.export import TorchGraph, export, save
from slu.runtime.quantisation import quantise
from slu.runtime.session import Session
from slu.tagging.hub import load_weights

# English-only Whisper models have fewer units.
_MULTILINGUAL_UNITS = 51865
# Whisper's and MMS's own codes for some languages.
_WHISPER_CODES = {"nb": "no", "jv": "jw", "fil": "tl"}
_MMS_CODES = {"zho": "cmn-script_simplified", "nor": "nob"}


def _probe(rate: int, seconds: float) -> np.ndarray:
    return np.random.default_rng(0).normal(0, 0.1, round(rate * seconds)).astype(np.float32)


class _Ctc(nn.Module):
    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        output = self.network(*inputs, output_hidden_states=True)
        return output.hidden_states[-1][0], output.logits[0].log_softmax(dim=-1)


def _describe(theirs: Any) -> Extractor | None:
    match type(theirs).__name__:
        case "Wav2Vec2FeatureExtractor":
            return Extractor("normalised" if theirs.do_normalize else "samples")
        case "WhisperFeatureExtractor":
            sizes = theirs.n_fft, theirs.hop_length
            return Extractor("whisper", theirs.mel_filters.T.tolist(), *sizes, 0, theirs.n_samples)
        case "ParakeetFeatureExtractor":
            sizes = theirs.win_length, theirs.hop_length
            return Extractor(
                "parakeet", theirs.mel_filters.tolist(), *sizes, theirs.preemphasis or 0
            )
    return None


class Hub:
    """A network with its extractor and tokenizer, set to one language."""

    def __init__(self, model: str, language: str, device: str) -> None:
        self.device, self.language = device, langcodes.Language.get(language)
        try:
            config = transformers.AutoConfig.from_pretrained(model, trust_remote_code=False)
            self.is_whisper = config.model_type == "whisper"
            self.extractor, self.tokenizer = (
                kind.from_pretrained(model, trust_remote_code=False)
                for kind in (transformers.AutoFeatureExtractor, transformers.AutoTokenizer)
            )
            whole = transformers.WhisperForConditionalGeneration
            kind = whole if self.is_whisper else transformers.AutoModelForCTC
            self.network = load_weights(kind, model, **self._adapter()).to(device).eval()
            self.layout = self._whisper_layout() if self.is_whisper else self._ctc_layout()
        except (OSError, ValueError) as error:
            raise InputError(
                f"cannot load the recogniser '{model}': {str(error).splitlines()[0]} Name a "
                "training, a folder, or a Whisper or CTC model on Hugging Face."
            ) from None

    def _adapter(self) -> dict[str, Any]:
        """Set a tokenizer of many languages (MMS) to ours, and return the network's options."""
        if not (current := getattr(self.tokenizer, "target_lang", None)):
            return {}
        code = self.language.to_alpha3()
        code = _MMS_CODES.get(code, code)
        scripts = (name for name in self.tokenizer.vocab if name.startswith(f"{code}-"))
        if (code := code if code in self.tokenizer.vocab else next(scripts, code)) == current:
            return {}
        if code not in self.tokenizer.vocab:
            raise InputError(f"it does not know the language '{self.language}'.")
        self.tokenizer.set_target_lang(code)
        return {"target_lang": code, "ignore_mismatched_sizes": True}

    def _layout(self, width: int, spellings: Sequence[bytes], end: int, **more: Any) -> Layout:
        written = [each.decode("latin-1") for each in spellings]
        return Layout(self.extractor.sampling_rate, width, written, end, self._own(), **more)

    def _own(self) -> Extractor | None:
        """Return our description of the extractor, if it gives what the library does."""
        own, samples = _describe(self.extractor), _probe(self.extractor.sampling_rate, 1)
        if not own:
            return None
        (ours,), theirs = Extraction(own)(samples), self.extract(samples)[0]
        # Parakeet's last frame is padding.
        return own if np.allclose(ours, theirs[:, : ours.shape[1]], atol=0.01) else None

    def extract(self, samples: np.ndarray) -> list[np.ndarray]:
        rate = self.extractor.sampling_rate
        found = self.extractor(samples, sampling_rate=rate, return_tensors="np")
        return [found[self.extractor.model_input_names[0]]]

    def _ctc_layout(self) -> Layout:
        config, tokenizer = self.network.config, self.tokenizer
        marks = dict.fromkeys([*tokenizer.all_special_tokens, None], "")
        marks[getattr(tokenizer, "word_delimiter_token", "|")] = " "
        names = tokenizer.convert_ids_to_tokens(list(range(config.vocab_size)))
        spellings = [marks.get(name, name).replace("▁", " ").encode() for name in names]
        width = getattr(config, "encoder_config", config).hidden_size
        return self._layout(width, [*spellings, b""], len(names), blank=config.pad_token_id)

    def _whisper_layout(self) -> Layout:
        """A folder may lack `generation_config.json`, so the marks come from the tokenizer."""
        config, numbers = self.network.config, self.tokenizer.get_vocab()
        end, plain = self.tokenizer.eos_token_id, numbers["<|notimestamps|>"]
        code, prompt = self.language.language or "", [config.decoder_start_token_id, plain]
        mark = f"<|{_WHISPER_CODES.get(code, code)}|>"
        if config.vocab_size >= _MULTILINGUAL_UNITS and mark in numbers:
            prompt[1:1] = [numbers[mark], numbers["<|transcribe|>"]]
        elif code != "en":
            raise InputError(f"it does not know the language '{code}'.")
        byte_of = {letter: byte for byte, letter in bytes_to_unicode().items()}
        names = self.tokenizer.convert_ids_to_tokens(list(range(end)))
        spellings = [bytes(map(byte_of.__getitem__, name)) for name in names]
        spellings += [b""] * (config.vocab_size - end)
        banned = {*(self.network.generation_config.suppress_tokens or ())} - {end}
        heads = config.decoder_attention_heads
        decoder = Decoder(
            prompt,
            sorted({*banned, *range(end + 1, config.vocab_size)}),
            plain - 1,
            config.max_target_positions - len(prompt) - 1,
            (2 * config.decoder_layers, 1, heads, 0, config.d_model // heads),
        )
        return self._layout(config.d_model, spellings, end, decoder=decoder)

    def graphs(self) -> dict[str, TorchGraph]:
        kinds = [whisper.Encoder, whisper.Memory, whisper.Step] if self.is_whisper else [_Ctc]
        modules = (TorchGraph(kind(self.network), self.device) for kind in kinds)
        return dict(zip(self.layout.graphs, modules, strict=True))

    def recogniser(self) -> PretrainedRecogniser:
        return PretrainedRecogniser(self.layout, self.graphs(), self.extract)

    def save(self, directory: Path) -> None:
        for part in (self.network, self.extractor, self.tokenizer):
            part.save_pretrained(directory)

    def _examples(self, graphs: Mapping[str, TorchGraph], size: int) -> Iterator[Sequence[Any]]:
        """Yield inputs for each graph, in which every axis that can vary depends on `size`."""
        yield (features := self.recogniser().extract(_probe(self.layout.rate, 0.6 * size)))
        if decoder := self.layout.decoder:
            yield (states := graphs["encoder"](*features))
            arrays, _, heads, _, width = decoder.cache
            cache = np.random.default_rng(0).random((arrays, size, heads, size, width), np.float32)
            beam = np.arange(size + 1) // 2
            yield beam, beam, *cache, *graphs["memory"](*states)

    def export(self, directory: Path, accepts: Callable[[Recogniser], bool] | None) -> None:
        """Write the graphs: in 8 bits if `accepts` that recogniser, and else in floats."""
        if not self.layout.extractor:
            raise InputError(f"its {type(self.extractor).__name__} is not one that slu has.")
        graphs = self.graphs()
        each = zip(graphs.items(), *(self._examples(graphs, n) for n in (2, 3)), strict=True)
        models = {name: export(graph, one, other) for (name, graph), one, other in each}
        paths = {name: directory / f"{name}.onnx" for name in models}
        for name, model in models.items() if accepts else ():
            save(quantise(model), paths[name])
        sessions = {name: Session(path) for name, path in paths.items() if accepts}
        if not (accepts and accepts(PretrainedRecogniser(self.layout, sessions))):
            for name, model in models.items():
                save(model, paths[name])
        write_json(directory / LAYOUT, msgspec.to_builtins(self.layout), compact=True)


def load(model: Path, language: str, features: FeatureSettings, device: str) -> Recogniser:
    return Hub(str(model), language, device).recogniser()
