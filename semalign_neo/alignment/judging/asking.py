"""Putting questions to a judge: side by side, within its limit, and each answer saved as it comes."""

from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import islice
from multiprocessing.pool import ThreadPool
from queue import SimpleQueue

from semalign_neo.alignment.judging import Judge, JudgeFunction, Judging, Question
from semalign_neo.alignment.judging.answers import Answer, Memory, NoAnswerError, Pair, usable_answers
from semalign_neo.alignment.judging.options import identity_of, name_of
from semalign_neo.alignment.judging.prompt import INSTRUCTIONS, estimated_tokens
from semalign_neo.runtime.files import fingerprint
from semalign_neo.runtime.progress import counted, progress, say, warn
from semalign_neo.store.database import Database

PARALLEL = 4
PATIENCE = 12  # questions in a row with no answer, after which the rest are postponed
_SAVING_PAUSE = 0.2  # seconds. The answers of a function that is quicker than a save are saved together.
Reply = tuple[Question, dict[Pair, Answer], NoAnswerError | None]


class Hearing:
    """One judge in one run. With no database, its answers last no longer."""

    def __init__(self, db: Database | None, judge: Judge, stored_under: str | None = None) -> None:
        self.judge, self.report = judge, Judging(name_of(judge))
        is_server = isinstance(judge.asked, str)
        self._parallel = judge.parallel or (PARALLEL if is_server else 1)
        self._saving_pause = 0 if is_server or self._parallel > 1 else _SAVING_PAUSE
        self._function: JudgeFunction
        if isinstance(judge.asked, str):
            from semalign_neo.alignment.judging.chat import ChatJudge

            self._function = ChatJudge(judge.asked, name_of(judge), judge.timeout)
        else:
            self._function = judge.asked
        self._stored_under = stored_under or fingerprint(identity_of(judge), is_server and INSTRUCTIONS)
        self._memory = Memory(db, self._stored_under)
        self._has_broken_down = False

    @property
    def provenance(self) -> dict[str, object]:
        """For the Run. The address is left out: it may name a private host."""
        return {
            "judge": self.report.judge,
            "judged": self.report.answered + self.report.remembered,
            "judge_band": list(map(float, self.judge.band)),
            "judge_answers": self._stored_under,
        }

    def recall(self, question: Question, pair: Pair) -> Answer | None:
        return self._memory.recall(question, pair)

    def ask(self, questions: list[Question]) -> None:
        """In this order, about the pairs that have no answer yet."""
        report, limit = self.report, self.judge.limit
        new = [
            replace(question, pairs=pairs)
            for question in questions
            if (pairs := [pair for pair in question.pairs if not self.recall(question, pair)])
        ]
        doubtful, unanswered = _pairs(questions), _pairs(new)
        report.doubtful += doubtful
        report.remembered += doubtful - unanswered
        report.postponed += unanswered
        if doubtful > unanswered:
            say(
                f"The judge has answered {doubtful - unanswered:,} of the {doubtful:,} doubtful pairs before."
            )
        if not new or self._has_broken_down:
            return
        new.sort(key=self._memory.has_failed)
        allowed = new if limit is None else new[: limit - report.questions]
        say(f"For the judge {report.judge}: {_size(new)}.")
        if not allowed:
            say("The limit allows none of them. The next run carries on.")
        elif len(allowed) < len(new):
            say(f"The limit allows {_size(allowed)}, the most doubtful first. The next run carries on.")
        try:
            self._collect(allowed)
        finally:
            self._memory.save()

    def _collect(self, questions: list[Question]) -> None:
        report, causes, failures_in_a_row = self.report, Counter[str](), 0
        with progress("Asking the judge", len(questions), "questions") as advance:
            for question, answers, error in self._replies(questions):
                self._memory.add(
                    question if not (error and error.lasting) else replace(question, pairs=[]), answers
                )
                self._memory.save(at_most_every=self._saving_pause)
                failed = len(question.pairs) - len(answers)
                report.questions += 1
                report.postponed -= len(question.pairs)
                report.answered += len(answers)
                report.failed += failed
                causes[str(error or "its answers left them out or could not be read")] += failed
                failures_in_a_row = 0 if answers else failures_in_a_row + 1
                if failures_in_a_row >= PATIENCE or (error and error.lasting):
                    self._has_broken_down = True
                advance(1)
        if causes.total():
            left = causes.total() + (report.postponed if self._has_broken_down else 0)
            warn(
                f"The judge left {counted(left, 'doubtful pair')} to our own model until the next run, "
                f"{'mostly ' * (len(+causes) > 1)}because {causes.most_common(1)[0][0]}."
            )

    def _replies(self, questions: list[Question]) -> Iterator[Reply]:
        """A question is sent only once an earlier reply has been dealt with, so a kill loses only those under way."""
        waiting = (question for question in questions if not self._has_broken_down)
        if self._parallel == 1:
            yield from map(self._reply, waiting)
            return
        replies, under_way = SimpleQueue[Reply](), 0
        pool = ThreadPool(self._parallel)  # unlike an executor's threads, these do not hold up Ctrl-C
        try:
            while True:
                for question in islice(waiting, self._parallel - under_way):
                    pool.apply_async(self._reply, [question], callback=replies.put)
                    under_way += 1
                if not under_way:
                    return
                yield replies.get()
                under_way -= 1
        finally:
            pool.close()

    def _reply(self, question: Question) -> Reply:
        try:
            return question, usable_answers(question, self._function(deepcopy(question))), None
        except NoAnswerError as error:
            return question, {}, error
        except Exception as error:  # a user's function may raise anything
            return question, {}, NoAnswerError(f"it raised {type(error).__name__}: {str(error)[:200]}")


def _pairs(questions: list[Question]) -> int:
    return sum(len(question.pairs) for question in questions)


def _size(questions: list[Question]) -> str:
    tokens = int(float(f"{sum(map(estimated_tokens, questions)):.2g}"))
    count = counted(len(questions), "question")
    return f"{count} on {counted(_pairs(questions), 'pair')}, about {tokens:,} tokens"
