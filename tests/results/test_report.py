"""The report, in Chromium."""

import json
import os
import shutil

import pytest
from harness_runs import Scripted
from lm_eval.models.api_models import JsonChatStr
from selenium import webdriver
from selenium.webdriver.support.ui import Select, WebDriverWait

from lm_eval_icelandic import cli

MARKUP = "</script><img src=x onerror=\"document.title='ran'\"><b>$x_$</b>"
QUIET = (
    "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"
)


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("needs chromium and chromedriver on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    for argument in ["--headless", "--disable-gpu", *QUIET.split(), *["--no-sandbox"] * root]:
        options.add_argument(argument)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
            yield opened


class Page:
    def __init__(self, browser, folder, *arguments):
        assert cli.main(["report", *map(str, arguments), "-o", str(folder / "report.html")]) == 0
        self.browser, self.address = browser, (folder / "report.html").as_uri()

    def open(self):
        self.browser.get(self.address)
        return self

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)"
        return self.browser.execute_script(script, selector)

    def choose(self, expected, **filters):
        """Set the filters, and wait until the page counts the expected items."""
        for name, text in filters.items():
            Select(self.browser.find_element("id", name)).select_by_visible_text(text)
        self.wait(lambda: self.texts("#count") == [f"{expected} items"])

    def prompt(self):
        self.browser.find_element("css selector", "article summary").click()
        return self.wait(lambda: self.texts(".prompt"))[0]

    def wait(self, condition):
        return WebDriverWait(self.browser, 20, 0.02).until(lambda _: condition())


@pytest.fixture(scope="module")
def written(browser, tmp_path_factory, weak, strong):
    return Page(browser, tmp_path_factory.mktemp("report"), weak, strong)


@pytest.fixture
def page(written):
    return written.open()


def logged(run, task):
    return [json.loads(line) for line in next(run.rglob(f"samples_{task}_*")).read_bytes().splitlines()]


def test_the_page_shows_the_leaderboard_and_loads_nothing(page, compare, weak, strong):
    scores = compare(weak, strong)["scores"]
    assert page.texts(".score") == [f"{100 * score['score']:.1f}" for score in scores]
    assert len(page.texts("figure svg")) == len(scores) / 2
    page.choose("30 of 30")
    assert page.browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert page.browser.get_log("browser") == []


def test_confusions_and_breakdowns_count_the_samples(page, strong):
    pairs = [(one["doc"]["label"], one["outcome"]["answer"]) for one in logged(strong, "scala_is")]
    labels = ("correct", "incorrect")
    cells = page.texts("#confusion details:nth-of-type(2) .card:last-child tbody td")
    assert cells == [str(pairs.count((gold, answer))) for gold in labels for answer in labels]

    science = [one["acc"] for one in logged(strong, "mmlu_az") if one["doc"]["category"] == "science"]
    (row,) = [row.split() for row in page.texts("#breakdowns tr") if row.startswith("science")]
    assert row[0] == f"science{len(science)}" and row[-2].startswith(
        f"{100 * sum(science) / len(science):.1f}["
    )

    def places(sample):
        found = {tuple(entity[2:]) for entity in sample["outcome"]["answer"] if entity[0] == "LOC"}
        named = sum(entity[0] == "LOC" for entity in sample["outcome"]["answer"])
        tags = [*sample["doc"]["tags"], "O"]
        right = sum(tags[start] == "B-LOC" and tags[end] != "I-LOC" for start, end in found)
        return 2 * right, named + tags.count("B-LOC")

    top, bottom = map(sum, zip(*map(places, logged(strong, "ner_az")), strict=True))
    last = page.texts("#breakdowns details:last-of-type tbody tr:first-child td:last-child")[0]
    assert last.startswith(f"{100 * top / bottom:.1f}[")


def test_filters(page, weak, strong):
    ours, theirs = ([one["outcome"] for one in logged(run, "scala_is")] for run in (weak, strong))
    page.choose("60 of 60", task="scala_is")
    page.browser.find_element("id", "more").click()
    assert len(page.texts("article")) == 40
    disagree = sum(one["answer"] != other["answer"] for one, other in zip(ours, theirs, strict=True))
    page.choose(f"{disagree} of 60", show="models disagree")
    page.choose(f"{sum(one['credit'] < 1 for one in theirs)} of 60", show="not wholly right", run="strong")
    page.choose("0 of 60", show="unparsed")
    page.browser.find_element("id", "search").send_keys("SCALA_IS_5")
    page.choose("11 of 60", show="all items")


def test_entities_are_marked_and_the_prompt_is_exact(page, weak):
    page.choose("20 of 20", task="ner_az")
    first = logged(weak, "ner_az")[0]
    names = [name for names in json.loads(first["target"]).values() for name in names]
    assert sorted(page.texts("article:first-child > p mark")) == sorted(names)
    assert page.texts("article:first-child > p") == [" ".join(first["doc"]["tokens"])]
    assert page.prompt() == first["arguments"]["gen_args_0"]["arg_0"]


@pytest.mark.parametrize("asked", [False, True])
def test_restricted_text_is_in_the_file_only_when_asked_for(browser, tmp_path, strong, asked):
    only = "--tasks", "hotter_and_colder,mim_gold_ner"
    page = Page(browser, tmp_path, strong, *only, *["--include-restricted"] * asked).open()
    for task, count in (("hotter_and_colder", 60), ("mim_gold_ner", 20)):
        page.choose(f"{count} of {count}", task=task)
        assert browser.find_element("id", "withheld").is_displayed() != asked
    unpack = """return Promise.all([...document.querySelectorAll('[type="application/gzip"]')].map(node => {
        const bytes = Uint8Array.from(atob(node.textContent), letter => letter.charCodeAt(0));
        return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
    }))"""
    everything = str([browser.page_source, *map(json.loads, browser.execute_script(unpack))])
    name = logged(strong, "mim_gold_ner")[0]["outcome"]["answer"][0][1]
    for text in ("text_of_hotter_and_colder", "text_of_mim_gold_ner", name, "Do not pass this file on"):
        assert (text in everything) == asked


def test_names_and_model_output_stay_text(browser, tmp_path, make_run, edited):
    chat_api = Scripted(lambda task, row: MARKUP, template=lambda turns: JsonChatStr(json.dumps(turns)))
    run = make_run(tasks="nqii,ner_az", lm=chat_api, apply_chat_template=True)
    name = "<img src=x><b>$x_$"
    page = Page(
        browser, tmp_path, edited(run, lambda content: content["config"].update(model_args={"model": name}))
    )
    page.open().choose("30 of 30", task="nqii")
    assert page.texts(".answer p")[0] == MARKUP
    assert json.loads(page.prompt())[-1]["role"] == "user"
    page.choose("20 of 20", task="ner_az", show="unparsed", run=name)
    assert page.texts(".answer p")[0] == f"unparsed {MARKUP}"
    assert name in page.texts("svg text")
    assert page.texts("img, b") == [] and browser.title.startswith(name)


def test_truncated_answers_are_marked_and_can_be_listed(browser, tmp_path, recorded, strong):
    run = recorded(strong, truncated=1)
    first, *rest = logged(run, "nqii")
    first["outcome"]["truncated"] = True
    next(run.rglob("samples_nqii_*")).write_text("".join(json.dumps(one) + "\n" for one in [first, *rest]))
    page = Page(browser, tmp_path, run, "--tasks", "nqii").open()
    page.choose("1 of 30", show="truncated")
    assert page.texts(".answer .tag") == ["truncated"]


def test_a_run_without_samples_says_how_to_get_them(browser, tmp_path, edited, weak):
    page = Page(browser, tmp_path, edited(weak, samples=False), "--tasks", "nqii").open()
    assert "--log_samples" in page.texts("#items")[0] and len(page.texts(".score")) == 1


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_phone_needs_no_sideways_scrolling_and_text_stands_out(page, scheme):
    phone = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": True}
    page.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    page.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    page.choose("20 of 20", task="ner_az")
    width, background, *inks = page.browser.execute_script("""
        document.querySelectorAll("details").forEach(node => node.open = true);
        const red = (tag, name) => +getComputedStyle(document.querySelector(tag))[name].match(/\\d+/);
        return [document.documentElement.scrollWidth, red("body", "backgroundColor"), red("body", "color"),
                red("svg text", "fill")];""")
    assert width == 360
    assert (background > 128) == (scheme == "light")
    assert all(abs(ink - background) > 120 for ink in inks)
