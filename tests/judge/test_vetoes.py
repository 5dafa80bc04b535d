import re
from pathlib import PurePath

import pytest

from support import marked_edit
from virgola.checks import kinds, spaced, unspaced
from virgola.checks.suggestion import Proposer, Suggestion
from virgola.engine.findings import surroundings_of
from virgola.judge.case import Case
from virgola.judge.vetoes import VETOES, veto_of
from virgola.prose.formats import find_format
from virgola.settings.profile import Profile

SPELLING, SPLICE = {"by": Proposer.SPELLING}, {"by": Proposer.SPLICE}
STOPPED = [
    ("symbols", "We saw [2>3] dogs.", {}),
    ("symbols", "It is[> *] fine.", {}),
    ("symbols", "有[3>三]个人在图书馆。", {"code": "zh"}),
    ("symbols", "他们都叫[张>[UNK]]。", {"code": "zh"}),
    ("symbols", "这样好[,>，]我们走吧。", {"code": "zh"}),
    ("symbols", "我们去[图>圖]书馆。", {"code": "zh"}),
    ("symbols", "[ﾃﾚﾋﾞ>テレビ]を見ています。", {"code": "ja"}),
    ("number", "We saw [two>three] dogs.", {}),
    ("number", "这里有[三>四]个人。", {"code": "zh"}),
    ("negation", "It is[ not>] true.", {}),
    ("negation", "It [can't>can] be.", {}),
    ("negation", "他们今天[不>]来。", {"code": "zh"}),
    ("negation", "明日は行き[ません>ます]。", {"code": "ja"}),
    ("name", "We met [Rose>Roses] there.", {}),
    ("name", "Our plan [A>a] is cheap.", {}),
    ("title", "<a href='a'>Settings</a> [lists>list] the keys.", {"name": "a.html"}),
    ("abbreviation", "It is lazy, [i>in].e., it waits.", {}),
    ("abbreviation", "[E>A].g., a path may be long.", {}),
    ("abbreviation", "It costs ten ([approx>approach]. nine net).", SPELLING),
    ("abbreviation", "It is wet, esp. [after>After] rain.", {}),
    ("mention", 'Some write "[seperate>separate]" here.', SPELLING),
    ("mention", "He wrote that we [recieve>receive] it [sic] at noon.", SPELLING),
    ("mention", "Mend the typo [adress>address] in the manual.", SPELLING),
    ("mention", "Rename [adress>address] -> address.", SPELLING),
    ("mention", "ここで「[以外>意外]」と書きました。", {"code": "ja"}),
    ("possessive", "Put it beside the old [model's>models].", {}),
    ("beside-code", "Pass [an>a] `x` to it.", {}),
    ("spaced-comma", "It was late[ ,>] so we left.", {}),
    ("rare-word", "We use [pytest>tests] here.", {}),
    ("dialect", "The [color>colour] is red.", {}),
    ("regional", "這個[軟體>软件]很好用，我們都喜歡。", {"code": "zh"}),
    ("by-ear", "It is [a>an] unit.", {}),
    ("own-word", "It runs [athermally>thermally].", SPELLING | {"words": {"athermal"}}),
    ("identifier", "The [adress>address] is in `adress`.", SPELLING),
    ("other-name", "[Daniele>Daniel] wrote it.", SPELLING),
    ("other-name", "[Alexandre>Alexander] Rossi wrote it.", SPELLING),
    ("clipped", "We were just [sittin>sitting]' there.", SPELLING),
    ("term", "The [trie>tree] is full. A trie holds names.", SPELLING),
    ("term", "It runs [athermally>thermally]. An athermal lens is an athermal part.", SPELLING),
    ("term", "We like [Scrapy>Scrappy]. They use Scrapy too.", SPELLING),
    ("fragment", "# Install[> the] package", {}),
    ("comment", "# Return[> the] size of it.", {"name": "a.py"}),
    ("no-subject", "[Does>Do] not take a lock.", {}),
    ("no-subject", "- [Returns>Return] early on failure.", {}),
    ("short-clauses", "Sounds good[,>;] see you then.", SPLICE),
    ("short-clauses", "- It is slow[,>;] avoid it.", SPLICE),
    ("aside", "The key, and its value, [are>is] kept.", {}),
    ("gloss", "The cache is cold[,>;] that is, it holds nothing.", SPLICE),
]
PASSED = [
    ("She [walk>walks] home.", {}),
    ("[This>These] are good.", {}),
    ("[Does>Do] they take a lock?", {}),
    ("It rained. [we>We] left.", {}),
    ("It is not[ not>] true.", {}),
    ("So [i>I] left.", {}),
    ('He called it [an>a] "bicycle".', {"by": Proposer.SOUND}),
    ('She said, "we did not [recieve>receive] the parcel".', SPELLING),
    ("The dogs' [adress>address] isn't known.", SPELLING),
    ("We [recieve>receive] it. They recieve it too.", SPELLING),
    ("Keep it [seperate>separate]. It is a seperate file.", SPELLING),
    ("Come on [Wendesday>Wednesday]. We shut on Wendesday.", SPELLING),
    ("[Amercia>America] is large.", SPELLING),
    ("**Settings** [is>are] saved.", {}),
    ("It failed[,>;] that is the trouble.", SPLICE),
    ("We sell fresh [apple's>apples].", {}),
    ("It rained[,>;] we left.", SPLICE),
    ("Lui [e>è] qui con noi.", {"code": "it"}),
    ("Non c'è [ne>né] pane né vino.", {"code": "it"}),
    ("La prova ha [funzionata>funzionato] bene.", {"code": "it"}),
    ("他跑[的>得]很快，我们追不上。", {"code": "zh"}),
]


def veto_name(checker, marked, by=Proposer.MODEL, code="en", name="a.md", words=()):
    edit, source = marked_edit(marked.replace("[sic]", "(sic)").replace("->", "→"))
    document = checker.read(source, find_format(PurePath(name)), code)
    [sentence, *_] = document.sentences_at(edit.span)
    start = [*sentence.prose.starts, len(source)].index(edit.start)
    edit, language = edit.shifted(start - edit.start), checker.languages[code]
    kind_of = kinds.kind_of if language.spaced else unspaced.kind_of
    rule = {Proposer.SPELLING: "spelling", Proposer.SPLICE: "comma-splice"}.get(by)
    span = (spaced if language.spaced else unspaced).underline(edit, sentence.text)
    found = Suggestion(rule or kind_of(edit, sentence.text, language), span, 1, (edit,), 1, by)
    around = surroundings_of(document, Profile(words=frozenset(words)))
    veto = veto_of(Case(found, sentence, language, around))
    return veto and veto.name


@pytest.mark.parametrize(("veto", "marked", "options"), STOPPED)
def test_a_veto_stops_its_kind_of_damage(checker, veto, marked, options):
    assert veto_name(checker, marked, **options) == veto


@pytest.mark.parametrize(("marked", "options"), PASSED)
def test_no_veto_stops_a_right_fix(checker, marked, options):
    assert veto_name(checker, marked, **options) is None


def test_each_veto_has_an_example_and_is_in_the_manual(request):
    manual = (request.config.rootpath / "docs/architecture.md").read_text()
    names = {veto.name for veto in VETOES}
    assert names == {veto for veto, *_ in STOPPED}
    assert names <= {*re.findall(r"`([a-z-]+)`", manual)}
