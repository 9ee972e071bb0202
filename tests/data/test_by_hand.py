"""`data fetch NAME --from PATH`, on files in the forms in which users have them."""

import json
import shutil
import zipfile
from unicodedata import normalize

import pytest
from local_upstreams import CONTENT, contents, save
from upstream_layouts import as_blog, as_file, as_zip, sha256

from lm_eval_icelandic.data import folder, listing
from lm_eval_icelandic.data.source import source
from lm_eval_icelandic.errors import UserError

MIM = "mim_gold_ner"


@pytest.mark.parametrize("name", CONTENT)
def test_a_folder_or_an_archive_gives_the_rows_of_a_download(name, upstreams, command, tmp_path, monkeypatch):
    upstreams.publish(name)
    fetched, saved = folder.load(name).splits, save(name, tmp_path / "by hand")
    archives = [shutil.make_archive(str(tmp_path / "all"), form, saved) for form in ("zip", "gztar")]
    monkeypatch.setenv("HF_DATASETS_OFFLINE", "1")
    for given in [saved, *archives]:
        folder.path_of(name).unlink()
        assert command("data", "fetch", name, "--from", given)[0] == 0
        assert folder.load(name).splits == fetched


def test_a_json_array_or_decomposed_letters_give_the_same_rows(tmp_path):
    rows = CONTENT["inflection_is"]("table")
    expected = folder.fetch("inflection_is", save("inflection_is", tmp_path / "lines"))
    (tmp_path / "array.jsonl").write_text(json.dumps(rows, indent=1))
    assert folder.fetch("inflection_is", tmp_path / "array.jsonl") == expected

    (table,) = contents("ice_and_fire").values()
    saved = [{"table": normalize(form, table.decode()).encode()} for form in ("NFC", "NFD")]
    first, second = (
        folder.fetch("ice_and_fire", save("ice_and_fire", tmp_path / "csv", one)) for one in saved
    )
    assert first == second


def test_hidden_files_of_macos_and_the_hubs_client_are_passed_over(tmp_path):
    saved = save("mmlu_is", tmp_path / "saved")
    expected = folder.fetch("mmlu_is", saved)
    for name in ("__MACOSX/is/._train.json", ".cache/huggingface/download/is/train.json.metadata"):
        (saved / name).parent.mkdir(parents=True)
        (saved / name).write_text("no rows")
    assert folder.fetch("mmlu_is", saved) == expected


@pytest.mark.parametrize("name", ["MIM-GOLD-2_0 (1).zip", "MIM-GOLD-2_0.zip?sequence=15&isAllowed=y"])
def test_a_folder_or_an_archive_may_hold_the_upstreams_archive(name, upstreams, tmp_path):
    upstreams.publish(MIM)
    (archive,) = upstreams.files.values()
    (tmp_path / "Downloads").mkdir()
    (tmp_path / "Downloads" / name).write_bytes(archive)
    (tmp_path / "all.zip").write_bytes(as_zip({name: archive, "README": b""}))
    for given in ("Downloads", f"Downloads/{name}", "all.zip"):
        assert folder.fetch(MIM, tmp_path / given).status == "full"


def test_a_known_archive_vouches_for_files_whose_own_checksums_are_wrong(upstreams, tmp_path):
    upstreams.publish(MIM)
    (archive,) = upstreams.files.values()
    for file in source(MIM).files.values():
        vars(file)["sha256"], vars(file.archive)["sha256"] = "0" * 64, sha256(archive)
    assert folder.load(MIM).status == "full"
    assert folder.fetch(MIM, save(MIM, tmp_path / "unpacked")).status == "partial"


def test_links_are_followed_only_from_the_known_table(upstreams, tmp_path):
    name, comments = "hotter_and_colder", [(f"Orð {number}", "1") for number in range(20)]
    upstreams.publish_blog(comments)
    judgements = as_blog(upstreams.address, comments, 2)[0]
    with pytest.raises(UserError, match="SHA-256 checksum"):
        folder.fetch(name, save(name, tmp_path / "changed", {"table": as_file(".csv", judgements[1:])}))
    assert not upstreams.downloads
    assert (
        folder.fetch(name, save(name, tmp_path / "whole", {"table": as_file(".csv", judgements)})).gone == 0
    )


@pytest.mark.parametrize("name", [MIM, "hotter_and_colder"])
def test_a_cut_off_archive_is_named(name, command, tmp_path):
    (tmp_path / "cut.zip").write_bytes(as_zip({"blog.txt": b"x" * 99})[:-30])
    status, printed = command("data", "fetch", name, "--from", tmp_path / "cut.zip")
    assert status == 1 and "nor a whole zip or tar archive. Download it again" in printed


def test_an_archive_writes_nothing_where_its_names_point(tmp_path):
    (content,) = contents("rrn").values()
    (tmp_path / "odd.zip").write_bytes(as_zip({f"{tmp_path}/elsewhere/train.json": content}))
    assert folder.fetch("rrn", tmp_path / "odd.zip").splits["test"] and not (tmp_path / "elsewhere").exists()


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(listing, "MOST_MEGABYTES", 1)
    with zipfile.ZipFile(tmp_path / "large.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("train.json", b" " * (10**6 + 1))
    with pytest.raises(UserError, match="larger than 1 MB"):
        folder.fetch("rrn", tmp_path / "large.zip")


def test_the_real_mim_gold_ner_is_known_by_its_content(shared, tmp_path):
    real = shared / "data/mim_gold_ner_2/MIM-GOLD-2_0"
    whole = folder.fetch(MIM, real)
    assert (whole.status, whole.note, whole.unusable) == ("full", "", {})

    files = {path.name: path.read_bytes() for path in real.iterdir()}
    from_windows = {name: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n") for name, text in files.items()}
    (tmp_path / "again.zip").write_bytes(as_zip(from_windows))
    assert folder.fetch(MIM, tmp_path / "again.zip") == whole

    # The note has no word on the count, so all 58,425 sentences were found.
    retagged = files | {"laws.txt": files["laws.txt"].replace(b"B-Person", b"B-Location", 1)}
    (tmp_path / "retagged.zip").write_bytes(as_zip(retagged))
    changed = folder.fetch(MIM, tmp_path / "retagged.zip")
    assert (changed.status, changed.note) == ("partial", "not the upstream's content: laws.txt")


def test_the_real_ice_and_fire_rows_are_full_at_the_upstreams_size(shared, tmp_path):
    real = (shared / "data/ice_and_fire/rebuilt/ice_and_fire_huggingface_dataset.csv").read_bytes()
    other_tasks = ",Já,Kaldhæðni,,,,,<p>Einmitt</p>,\n".encode() * (8720 - 656)
    dataset = folder.fetch(
        "ice_and_fire", save("ice_and_fire", tmp_path / "whole", {"table": real + other_tasks})
    )
    assert (dataset.status, len(dataset.splits["test"])) == ("full", 349)
    assert (dataset.unusable, dataset.filtered) == ({"a text is missing": 5}, {"the judgements tie": 89})
