"""Class lists, and the names in zips."""

import zipfile
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tongue.core.errors import BadFile
from tongue.io.archive import unpack
from tongue.io.roster import Listed, Person, read_class_list
from tongue.io.text import decode

JAPANESE = "渡辺 鈴木 伊藤 林 森 山田 田中 佐藤 高橋 中村 原 東 南 堀 関 岡 菅 星 さくら ケン".split()
WESTERN = "José Müller Zoë Renée François O’Neil Åsa Søren Iñaki João Ann".split()


def people(path):
    return [line.person for line in read_class_list(path).values()]


def zipped(path, names, encoding=None, content=b"x"):
    """With `encoding`, the names are written in it unmarked, as Windows does."""

    class Member(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits

    with zipfile.ZipFile(path, "w") as archive:
        for name in names:
            archive.writestr((Member if encoding else zipfile.ZipInfo)(name, (2026, 10, 5, 9, 0, 0)), content)
    return path


@pytest.mark.parametrize(("encoding", "mark"), [("utf-8-sig", ","), ("cp932", ","), ("utf-16", "\t"), ("utf-8", ";")])
def test_a_class_list_as_a_spreadsheet_saves_it(tmp_path, encoding, mark):
    text = "Class 2B\n\n Name ,Role,First Language\n山田 花子,Student,日本語\n,,\n---\nSam Lee,NATIVE,English\n"
    (path := tmp_path / "class.csv").write_text(text.replace(",", mark), encoding, newline="\r\n")
    assert people(path) == [Person("山田 花子", "learner", "日本語"), Person("Sam Lee", "native", "English")]


def test_a_workbook_with_a_title_numbers_for_folders_languages_and_groups(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Class 2B"], [], ["ID", "Name", "Language", "Group"], [7, "林", "Japanese", 1], [8, "Ann", "EN"]]:
        book.active.append(row)
    book.create_sheet("Notes").append(["Bring gel"])
    book.save(path := tmp_path / "class.xlsx")
    assert read_class_list(path) == {
        "7": Listed(Person("林", language="ja", cohort="1", student_id="7"), role_given=False),
        "8": Listed(Person("Ann", language="en", student_id="8"), role_given=False),
    }


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("class.csv", b"name,role\nAnn,nativ\n", "“nativ” on line 2"),
        ("class.csv", b"name,language\nAnn,Jpanese\n", "“Jpanese” on line 2"),
        ("class.csv", b"name,role\nAnn,native\nann,learner\n", "twice, differently, on line 3"),
        ("class.csv", b"name,role,folder\nAnn,native,a\nAnn,learner,b\n", "two different people the same name"),
        ("class.csv", b"who,role\nAnn,native\n", "no column headed"),
        ("class.csv", "name,role\r\n林,learner\r\n".encode("cp932"), "UTF-8"),
        ("class.xlsx", b"name,role\n", "not an Excel workbook"),
    ],
)
def test_a_class_list_that_cannot_be_trusted_names_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadFile, match=cause):
        read_class_list(tmp_path / name)


@pytest.mark.parametrize(("pool", "encoding"), [(JAPANESE, "cp932"), (WESTERN, "cp1252")])
@given(data=st.data())
def test_a_list_that_is_decoded_for_sure_is_right(pool, encoding, data):
    names = data.draw(st.lists(st.sampled_from(pool), min_size=1, max_size=6, unique=True))
    meant = "name,role\r\n" + "".join(f"{name},learner\r\n" for name in names)
    text, sure = decode(meant.encode(encoding))
    assert text == meant or not sure


def test_utf_8_is_recognised_however_late_the_first_name_comes():
    meant = "1,2.5\n" * 100_000 + "林"
    assert decode(meant.encode()) == (meant, True)


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["渡辺", "鈴木", "伊藤", "林"], "cp932"),
        (["能登", "表", "佐藤"], "cp932"),
        (["José", "Müller"], "cp850"),
        (["林"], "utf-8"),
    ],
)
def test_a_zips_names_are_decoded_together_and_its_dates_kept(tmp_path, names, encoding):
    assert unpack(zipped(tmp_path / "a.zip", [f"{name}/a.mp4" for name in names], encoding), tmp_path / "out")
    assert {path.name for path in (tmp_path / "out").iterdir()} == set(names)
    assert date.fromtimestamp((tmp_path / "out" / names[0] / "a.mp4").stat().st_mtime) == date(2026, 10, 5)


def test_a_colon_from_a_mac_is_a_dash_and_no_file_overwrites_another(tmp_path):
    unpack(zipped(tmp_path / "a.zip", ["Aiko/2027:01:11.mp4"]), tmp_path / "out")
    assert (tmp_path / "out" / "Aiko" / "2027-01-11.mp4").exists()
    with pytest.raises(BadFile, match=r"both named a-b\.mp4"):
        unpack(zipped(tmp_path / "b.zip", ["a:b.mp4", "a-b.mp4"]), tmp_path / "again")


def test_a_student_id_and_an_email_are_kept(tmp_path):
    path = tmp_path / "class.csv"
    for content, folder in (("Name,ID number,Email address\n", "ann"), ("氏名,学籍番号,メール\n", "007")):
        path.write_text(f"{content}Ann,007,ann@example.org\n", "utf-8")
        [(key, listed)] = read_class_list(path).items()
        assert (key, listed.person.student_id, listed.person.email) == (folder, "007", "ann@example.org")
