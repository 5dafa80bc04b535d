"""House terms and consistency. No model runs here."""

from pathlib import PurePath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from virgola.engine.house.usage import usage
from virgola.engine.outcome import outcome
from virgola.prose.formats import find_format
from virgola.settings.profile import Profile
from virgola.settings.schema import Settings
from virgola.settings.store import Ignore
from virgola.text.edits import Span, apply_edits
from virgola.text.findings import Finding, first_fixes

TERMS = {
    "e-mail": "email",
    "Github": "GitHub",
    "javascript": "JavaScript",
    "Internet": "internet",
    "NPM": "npm",
    "i-phone": "iPhone",
    "web site": "website",
    "log on": "sign in",
    "Studio": "Visual Studio",
    "R and D": "R&D",
    "settaggio": "impostazione",
    "帐号": "账号",
    "軟件": "軟體",
    "サーバ": "サーバー",
    "京都": "Kyoto",
    "東京都": "東京都",
    "whilst": "while that",
    "while that": "while",
    "grey": "gray",
    "gray": "grey",
}


@pytest.fixture(scope="module")
def found(checker):
    def run(source, name="a.md", others=(), ignores=frozenset(), **settings):
        document = checker.read(source, find_format(PurePath(name)))
        return outcome(others, document, Profile(Settings(**settings), ignores=ignores)).findings

    return run


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("a.md", "E-mail me, or send an e-mail.", "Email me, or send an email."),
        ("a.md", "# SEND AN E-MAIL", "# SEND AN EMAIL"),
        ("a.md", "# How to Log On", "# How to Sign In"),
        ("a.md", "Github’s **Github**-hosted runner.", "GitHub’s **GitHub**-hosted runner."),
        ("a.md", "We use Javascript and javascript.", "We use JavaScript and JavaScript."),
        ("a.md", "Internet use is on the Internet.", "Internet use is on the internet."),
        ("a.md", "NPM is a tool. I-phone users like it.", "npm is a tool. iPhone users like it."),
        ("a.md", "See our web\r\nsite today.", "See our website today."),
        ("a.md", "Use Visual Studio or Studio.", "Use Visual Studio or Visual Studio."),
        ("a.md", "Wait whilst it runs.", "Wait while it runs."),
        ("a.md", "Questo è il settaggio giusto.", "Questo è il impostazione giusto."),
        ("a.md", "请登录你的帐号和Github。", "请登录你的账号和GitHub。"),
        ("a.md", "這個軟件很好用，我們都喜歡。", "這個軟體很好用，我們都喜歡。"),
        ("a.md", "サーバとサーバーを使います。", "サーバーとサーバーを使います。"),
        ("a.md", "[On Github](https://Github.com)", "[On GitHub](https://Github.com)"),
        ("a.md", "## On Github\n\n[Up](#on-github)", "## On GitHub\n\n[Up](#on-github)"),
        ("a.md", "Use `Github`, www.Github.com, e-mail@example.org or Github_id.", None),
        ("a.md", "Use the javascript-tools package for e-mails and Githubs.", None),
        ("a.md", "東京都に住んでいます。ユーザのサーバサイドです。", None),
        ("a.md", "The sky is grey, and the sea is gray.", None),
        ("a.md", "<!-- virgola: off -->\n\nIt is on Github.", None),
        ("a.md", "Do not write “e-mail” or “Github.”", None),
        ("a.py", "Github = 1  # Make the Github client.", None),
        ("a.tex", "We pay for R and D here.", None),
    ],
)
def test_terms(found, name, source, expected):
    fixed = apply_edits(source, first_fixes(found(source, name, terms=tuple(TERMS.items()))))
    assert fixed == (expected or source)


@given(st.lists(st.sampled_from([*TERMS, "the", "*", "`", ". ", "\n", "E-Mail"]), max_size=8))
def test_a_second_pass_finds_no_more_terms(found, words):
    source, terms = "This is " + " ".join(words), tuple(TERMS.items())
    fixed = apply_edits(source, first_fixes(found(source, terms=terms)))
    assert first_fixes(found(fixed, terms=terms)) == []


def test_a_term_overrules_the_dictionary_and_the_majority(found):
    source = "We use Kubernetis. Send an email. Read the e-mail. I like e-mail."
    slip = Finding(Span(7, 17), "spelling", "", 1.0, (), "Kubernetis", "")
    terms = (("k8s", "Kubernetis"), ("e-mail", "email"))
    assert [f.text for f in found(source, others=[slip], terms=terms)] == ["e-mail", "e-mail"]


@pytest.mark.parametrize(
    ("marked", "new"),
    [
        ("The color is red. ‹Colours› fade. We like the color.", "Colors"),
        ("We organise it. They organised it. You ‹organize› it.", "organise"),
        ("The dataset is big. Both ‹data sets› are old. Use the dataset.", "datasets"),
        ("A data set is big. The data set is old. The ‹dataset› is new.", "data set"),
        ("Send an ‹e-mail› today. I read the email later.", "email"),
        ("Scrivi una email. Leggo la tua ‹e-mail› domani. Ho molte email.", "email"),
        ("サーバーを起動します。‹サーバ›を止めます。サーバーは速いです。", "サーバー"),
        ("インターフェースを作ります。次に‹インタフェース›を使います。", "インターフェース"),
        ("It was late‹ ,› so we left.", ","),
        ("Era tardi‹ ,› quindi siamo partiti.", ","),
        ("Era tardi‹,›quindi siamo partiti.", ", "),
        ("The cache is optional‹.›This page explains it.", ". "),
        ("It was late‹,,› so we left.", ","),
        ("It was late, so we left‹..›", "."),
        ("雨がやんだので‹、、›出かけました。", "、"),
        ("今天天气很好‹。。›", "。"),
        ("今天天气很好‹, ›我们去公园。", "，"),
        ("我们使用 Rust‹,›然后编译程序。", "，"),
        ("你今天去哪里‹?›", "？"),
        ("这是一个例子‹(很简单)›。", "（很简单）"),
        ("今日は晴れですが‹,›明日は雨です。", "、"),
        ("今日は晴れ，明日は雨ですが‹,›行きます．", "，"),
        ("We left ‹(›it was late. Then we slept (at last).", None),
        ("She said ‹“›it is late and left.", None),
        ('She said "go" and then ‹"›it is late.', None),
        ("Ha detto ‹«›è tardi ed è partita.", None),
        ("他说‹（›今天很忙，就走了。", None),
        ("彼は‹「›もう遅いと言いました。", None),
    ],
)
def test_an_inconsistency_gets_a_hint(found, marked, new):
    before, old, after = marked.replace("›", "‹").split("‹")
    [hint] = found(source := before + old + after)
    assert (hint.rule, hint.severity) == ("consistency", "hint")
    assert hint.span == (len(before), len(before + old))
    fixed = apply_edits(source, first_fixes([hint], hints=True))
    assert fixed == before + (new or old) + after


@pytest.mark.parametrize(
    "source",
    [
        "We organise it. The World Health Organization has an organisation.",
        'The colour is red. He wrote "the color of money" there.',
        "Americans write color, not colour.",
        "The colour is red. Set the `color` option.",
        "Set up the tool. The setup is easy. Every day is an everyday day. Maybe it may be.",
        "The filename is short. Each file names the author.",
        "Use the command line. It is a command-line tool.",
        "We recover the data. Then we re-cover the sofa.",
        "Read the user config. The userconfig file holds it.",
        "Per ciò che riguarda noi, va bene. Perciò partiamo.",
        "ドラマを見ます。彼はドラマーです。ビルでビールを飲みます。",
        "Put a , between the items.",
        "The columns are name,age,city in that order.",
        "Well, we waited...",
        "It takes a time.Duration and waits.",
        "雨がやんだので、<!-- 注 -->、出かけました。",
        "It is well known <!-- a note -->, as you say.",
        'It is in [0, 1) or (0, 1], sadly :( and a) is 5" wide.',
        "Call it (see `f(x)` or f(g(x))) today.",
        "Run this (for example:\n\n```\nls\n```\n\nor the like) now.",
        "“It was late, and we left.\n\n“Then we slept.”",
        'Type "(" to start.',
        "价格是 1,000.5 元，时间是 10:30，见 main.rs 文件。",
        "他说 Hello, world! 然后就走了。约翰.史密斯也来了。",
        "注意: これは(重要)な点です。",
    ],
)
def test_sound_text_gets_none(found, source):
    assert found(source) == []


def test_the_writer_can_overrule_a_hint(found):
    source = "The color is red. The colour fades. We like the color."
    [hint] = found(source)
    ignores = frozenset([Ignore(hint.rule, hint.text, hint.context)])
    assert found(source, ignores=ignores) == found(source, disable=("consistency",)) == []
    assert found(source, dialect="british") == []


def test_messages_come_in_the_language_of_the_text_or_of_the_setting(found):
    source = "Era tardi , quindi siamo partiti."
    assert found(source)[0].message == "Prima della virgola non va lo spazio."
    assert found(source, messages="ja")[0].fixes[0].title == "空白を削除"
    assert all(usage(c).messages.keys() == usage("en").messages.keys() for c in ("it", "zh", "ja"))
