"""The training loop. It saves its state every few minutes, and goes on from there."""

import gc
import sys
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, from_numpy, nn

from corefmap.core.document.vectors import WORD_WIDTH, dequantised
from corefmap.core.formats.output_files import atomic
from corefmap.core.model.spans import Indices
from corefmap.core.model.weights import Arrays
from corefmap.core.model.windows import UNKNOWN, Window, windows
from corefmap.core.training.model.encoder import TrainableEncoder
from corefmap.core.training.model.examples import foreign, given_example, random_example
from corefmap.core.training.model.heads import Heads
from corefmap.core.training.model.losses import (
    LossSums,
    ModelView,
    add_arc_loss,
    add_link_losses,
    add_span_losses,
)
from corefmap.core.training.model.texts import TrainingText

_OPEN_TEXTS = 12  # read side by side, so that a step mixes them
_BATCH = 330  # word pieces at least, for one thread at a time
_WARM_UP = 0.06  # of all tokens
_SAVE_EVERY = 120  # seconds
_IMITATED = 8000  # tokens on which a student's last layer is fitted before training
_CHECKS = 4  # on the held-out texts
_WITHOUT_VECTORS, _WITHOUT_MEMORY = 0.2, 0.06  # shares of windows


@dataclass(frozen=True)
class ModelRecipe:
    """The settings of one training."""

    encoder_rate: float
    head_rate: float
    dropout: float
    batches: int  # in a step
    without_trees: float = 0  # the share of gold texts that are shown as in a foreign language
    without_lexicon: float = 0  # and of those that keep their trees
    # The share of word pieces that are hidden, so that no text is learned by heart.
    masked: float = 0


class Network(nn.Module):
    """Everything that is trained: adapters on frozen layers if `adapted`, or else whole layers."""

    def __init__(self, weights: Arrays, adapted: bool) -> None:
        super().__init__()
        self.encoder, self.heads = TrainableEncoder(weights, adapted), Heads()
        # A student learns its English teacher's vectors directly, and the other's through this.
        self.to_other_teacher = nn.Linear(WORD_WIDTH, WORD_WIDTH)


class OpenText:
    """A text that is read window by window. Earlier vectors are kept, without their gradients."""

    def __init__(
        self, text: TrainingText, tokenizer: Tokenizer, recipe: ModelRecipe, seed: int | None
    ) -> None:
        """With no seed, it is shown as it is."""
        self.text, self.random = text, np.random.default_rng(seed or 0)
        random, cut = self.random, 0
        self.document = document = text.parses[int(random.integers(len(text.parses)))]
        if seed is None:
            self.examples = [given_example(document, each) for each in text.labels[:1]]
        else:
            if (drawn := random.random()) < recipe.without_trees + recipe.without_lexicon:
                document = foreign(document, trees=drawn >= recipe.without_trees)
            # The first is the corpus's own. One of the others, at most, is worth the time.
            linked = [each for each in text.labels if each.kind != "spans"]
            if len(linked) > 2:
                linked = [linked[0], linked[int(random.integers(1, len(linked)))]]
            self.examples = [random_example(document, each, random) for each in linked]
            if len(text) > 400:  # so that windows start in other places each time
                cut = document.tokens.sentence_around(int(random.integers(100, 330))).start
        parts = range(cut), range(cut, len(text))
        self.windows = deque(each for part in parts for each in windows(document, part, tokenizer))
        self.memory = torch.zeros(len(text), WORD_WIDTH)

    def lookup(self, tokens: range, words: Tensor, remembers: bool) -> Callable[[Indices], Tensor]:
        def vectors(wanted: Indices) -> Tensor:
            places = from_numpy(wanted - tokens.start)
            inside = ((places >= 0) & (places < len(tokens)))[:, None]
            fresh = words.index_select(0, places.clamp(0, len(tokens) - 1))
            return torch.where(inside, fresh, self.memory[wanted] * remembers)

        return vectors


WindowBatch = list[tuple[OpenText, Window]]


def _pieces(batch: WindowBatch) -> int:
    return sum(len(window.ids) for _, window in batch)


def _fit_linear(layer: nn.Linear, inputs: Tensor, wanted: Tensor) -> None:
    """Ridge regression."""
    mean = inputs.mean(0)
    centred = inputs - mean
    penalty = 0.05 * len(inputs) * centred.var(0).median() * torch.eye(len(mean))
    layer.weight.copy_(torch.linalg.solve(centred.T @ centred + penalty, centred.T @ wanted).T)
    layer.bias.copy_(wanted.mean(0) - layer.weight @ mean)


class Trainer:
    """Fits a network to some texts."""

    def __init__(
        self,
        network: Network,
        tokenizer: Tokenizer,
        recipe: ModelRecipe,
        teachers: Mapping[str, Heads],
        report: Callable[[str], None],
    ) -> None:
        """`teachers` are by language."""
        self.network, self.tokenizer, self.recipe = network, tokenizer, recipe
        self.teachers, self.report = teachers, report
        self._mask = tokenizer.token_to_id("<mask>") or UNKNOWN
        layers = {*network.encoder.layers.parameters()}
        groups = [
            {
                "params": [
                    p for p in network.parameters() if p.requires_grad and (p in layers) == own
                ],
                "peak": rate,
            }
            for own, rate in ((True, recipe.encoder_rate), (False, recipe.head_rate))
        ]
        self.optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)

    def train(
        self,
        texts: Sequence[TrainingText],
        held_out: Mapping[str, Sequence[TrainingText]],
        checkpoint: Path,
        jobs: int,
        untrained: bool = True,
    ) -> None:
        """One pass over `texts`, in their order."""
        torch.set_num_threads(1)  # threads share the batches instead, which scales better
        sys.setswitchinterval(1e-4)  # or each would wait long for the lock after every operation
        opened = self._restore(checkpoint)
        if self.teachers and untrained and not opened:
            self._imitate_teachers(texts)
        total, done = sum(map(len, texts)), sum(map(len, texts[:opened]))
        saved, seen, sums = time.monotonic(), 0, Counter[str]()
        gc.freeze()  # the corpora would make every collection take long
        steps = self._steps(texts, opened)
        step = next(steps, None)
        with ThreadPoolExecutor(jobs) as pool:
            while step:
                batches, opened = step
                results = pool.map(self._backward, batches)
                step = next(steps, None)  # it is made while the threads work
                for losses in results:
                    sums.update({name: each.item() for name, each in losses.sums.items()})
                before = done
                done += sum(len(window.tokens) for batch in batches for _, window in batch)
                self._step(done / total)
                seen += done - before
                if (seconds := time.monotonic() - saved) > _SAVE_EVERY:
                    self._save(checkpoint, opened)
                    shown = ", ".join(f"{name} {100 * v / seen:.1f}" for name, v in sums.items())
                    self.report(f"{done / total:.0%} at {seen / seconds:.0f} tokens/s: {shown}")
                    saved, seen, sums = time.monotonic(), 0, Counter()
                if _CHECKS * before // total != _CHECKS * done // total:
                    self._check(held_out)
        self._save(checkpoint, opened)

    def _steps(
        self, texts: Sequence[TrainingText], opened: int
    ) -> Iterator[tuple[list[WindowBatch], int]]:
        """The batches of each step, the largest first, and how many texts have been opened."""
        waiting: deque[OpenText] = deque()
        while waiting or opened < len(texts):
            batches: list[WindowBatch] = [[] for _ in range(self.recipe.batches)]
            for batch in batches:
                while _pieces(batch) < _BATCH:
                    if len(waiting) < _OPEN_TEXTS and opened < len(texts):
                        text = OpenText(texts[opened], self.tokenizer, self.recipe, opened + 1)
                        opened += 1
                    elif waiting:
                        text = waiting.popleft()
                    else:
                        break
                    batch.append((text, text.windows.popleft()))
            waiting += (text for batch in batches for text, _ in batch if text.windows)
            yield sorted(filter(None, batches), key=_pieces, reverse=True), opened

    @torch.no_grad()
    def _imitate_teachers(self, texts: Sequence[TrainingText]) -> None:
        """Start from the best linear maps to the teachers' vectors, on which their heads work."""
        network = self.network
        for english, layer in (
            (True, network.encoder.projection),
            (False, network.to_other_teacher),
        ):
            inputs, wanted = [], []
            for text in texts:
                if text.teacher_words is not None and (text.document.lang == "en") == english:
                    window = next(windows(text.document, range(len(text)), self.tokenizer))
                    [own] = (
                        network.encoder.states([window]) if english else network.encoder([window])
                    )
                    inputs.append(own)
                    wanted.append(from_numpy(dequantised(text.teacher_words[window.tokens])))
                    if sum(map(len, inputs)) > _IMITATED:
                        break
            if inputs:
                _fit_linear(layer, torch.cat(inputs), torch.cat(wanted))

    def _step(self, progress: float) -> None:
        for group in self.optimiser.param_groups:
            group["lr"] = group["peak"] * min(progress / _WARM_UP, max(0, 1.01 - progress))
            nn.utils.clip_grad_norm_(group["params"], 1, foreach=True)
        self.optimiser.step()
        self.optimiser.zero_grad()

    def _backward(self, batch: WindowBatch) -> LossSums:
        losses = self._losses(batch, self.recipe.dropout)
        if losses.sums:
            (losses.total() / 100).backward()
        return losses

    def _losses(self, batch: WindowBatch, dropout: float) -> LossSums:
        losses, heads = LossSums(), self.network.heads
        shown = [self._masked(*each) if heads.training else each[1] for each in batch]
        encoded = self.network.encoder(shown, dropout)
        for (opened, window), words in zip(batch, encoded, strict=True):
            text, document, tokens = opened.text, opened.document, window.tokens
            forgets, without_vectors = opened.random.random(2) < [_WITHOUT_MEMORY, _WITHOUT_VECTORS]
            model = ModelView(heads, opened.lookup(tokens, words, not (forgets and heads.training)))
            teacher = self._teacher(text)
            if teacher:
                own = words if document.lang == "en" else self.network.to_other_teacher(words)
                losses.add("words", (own - teacher.words(np.array(tokens))).square().mean(1))
            if text.arcs is not None:
                add_arc_loss(losses, heads, words, document, tokens, text.arcs)
            for labels in text.labels if heads.training else text.labels[:1]:
                if labels.kind != "questions":
                    soft = teacher if labels.kind == "teacher" else None
                    add_span_losses(losses, model, soft, document, tokens, labels)
            for example in opened.examples:
                soft = teacher if example.labels.kind == "teacher" else None
                add_link_losses(
                    losses, model, soft, example, tokens, opened.random, without_vectors
                )
            opened.memory[tokens.start : tokens.stop] = words.detach()
        return losses

    def _masked(self, opened: OpenText, window: Window) -> Window:
        if opened.text.teacher_words is not None:  # its vectors rest on every word
            return window
        hidden = (opened.random.random(len(window.ids)) < self.recipe.masked) & (
            window.ids > UNKNOWN
        )
        return replace(window, ids=np.where(hidden, self._mask, window.ids))

    def _teacher(self, text: TrainingText) -> ModelView | None:
        if (words := text.teacher_words) is None:
            return None
        heads = self.teachers[text.document.lang or ""]
        return ModelView(heads, lambda tokens: from_numpy(dequantised(words[tokens])))

    @torch.no_grad()
    def _check(self, held_out: Mapping[str, Sequence[TrainingText]]) -> None:
        self.network.eval()
        for corpus, texts in held_out.items():
            counts = Counter[str]()
            for text in texts:
                opened = OpenText(text, self.tokenizer, self.recipe, None)
                for window in opened.windows:
                    counts += self._losses([(opened, window)], 0).counts
            spans = 2 * counts["both"] / max(1, counts["found"] + counts["marked"])
            first = counts["first"] / max(1, counts["ranked"])
            self.report(f"held out of {corpus}: mention F1 {spans:.1%}, right first {first:.1%}")
        self.network.train()

    def _restore(self, checkpoint: Path) -> int:
        """The number of texts that have been opened. The rest of those left open is skipped."""
        if not checkpoint.exists():
            return 0
        state = torch.load(checkpoint)
        self.network.load_state_dict(state["network"])
        self.optimiser.load_state_dict(state["optimiser"])
        return state["opened"]

    def _save(self, checkpoint: Path, opened: int) -> None:
        state = {"network": self.network.state_dict(), "optimiser": self.optimiser.state_dict()}
        with atomic(checkpoint, overwrite=True) as draft:
            torch.save(state | {"opened": opened}, draft)
