"""What is kept from an earlier version of a document changes no verdict."""

from pathlib import PurePath

from hypothesis import given
from hypothesis import strategies as st

from virgola.checks.suggestion import Proposer, Suggestion
from virgola.engine.findings import judged
from virgola.prose.formats import find_format
from virgola.prose.sentences import Passage
from virgola.settings.profile import Profile
from virgola.settings.schema import Settings
from virgola.text.edits import Edit, Span


def proposal(rule, start, end, text, proposer=Proposer.MODEL):
    return (Suggestion(rule, Span(start, end), 0.99, (Edit(start, end, text),), 0.99, proposer),)


PROPOSED = {
    "We saw the flange of a grommel.": proposal("spelling", 23, 30, "grommet", Proposer.SPELLING),
    "It is better then ours.": proposal("wrong-word", 13, 17, "than"),
    "we saw the house": proposal("capitalization", 0, 2, "We"),
}
BLOCKS = [
    *PROPOSED,
    "# we saw the house",
    "The grommels are better then that.",
    "We know Grommel, and we like Grommel.",
    "Call `grommel` for the colour.",
]
PROFILES = [
    Profile(),
    Profile(words=frozenset(["grommel"])),
    Profile(Settings(dialect="american")),
    Profile(Settings(disable=("wrong-word",))),
    Profile(Settings(edition="open")),
]


@given(st.lists(st.tuples(st.lists(st.sampled_from(BLOCKS)), st.sampled_from(PROFILES))))
def test_each_version_is_judged_as_if_it_had_just_been_opened(checker, versions):
    def verdicts(document, profile):
        results = {Passage("en", s.text): PROPOSED.get(s.text, ()) for s in document.sentences}
        return list(judged(document.sentences, document, results, profile))

    markdown, edited = find_format(PurePath("a.md")), None
    for blocks, profile in versions:
        source = "\n\n".join(blocks)
        edited = checker.read(source, markdown, "en", edited)
        assert verdicts(edited, profile) == verdicts(checker.read(source, markdown, "en"), profile)
