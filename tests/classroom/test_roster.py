import pytest

from logitlab.classroom.roster import Student, read_roster

CLASS = [Student("007", "Zoë One"), Student("s002", "Learner Two")]


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
    return read_roster(tmp_path / "roster.csv").students


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n007,Zoë One\ns002,Learner Two",
        "\ufeffid;name\r\n007;Zoë One\r\ns002;Learner Two\r\n;\r\n",
        "sep=;\nStudent ID;Full name\n007;Zoë One\ns002;Learner Two\n",
        "name\tid\rZoë One\t007\rLearner Two\ts002\r",
        'Class list,,\n\n"ID", "Name",\n"007", "Zoe\u0308\u00a0One",\n\n s002 ,Learner Two,\n',
        "First name,Surname,ID number,Email address\nZoë,One,007,a@x\nLearner,Two,s002,b@x\n",
        "Student,ID,Section\nZoë One,007,A\nLearner Two,s002,B\n",
        "id,name\n007,Zoë One\nid,name\ns002,Learner Two\n",
    ],
)
def test_reads_a_roster_as_spreadsheets_save_it(tmp_path, text):
    assert read(tmp_path, text) == CLASS


def test_a_semicolon_file_may_have_commas_in_its_names(tmp_path):
    assert read(tmp_path, "id;name\ns1;One, Learner\n") == [Student("s1", "One, Learner")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header row"),
        ("s001\ns002\n", "no header row"),
        ("id,name\n", "no students"),
        ("id,name\ns1,A\nS1,B\n", "line 3: the id S1 is on line 2 too"),
        ("id,name\n,A\n", "line 2: the column 'id' is empty"),
        ("id\ns1\n---\n", "line 3: '---' is no id"),
        ("id\n2.02E+11\n", "rounded the id"),
        ("id,name\ns1,One, Learner\n", "line 2: more cells"),
        ("Identifier,ID number\nParticipant 5,7\nTotal,7000\n", "line 3: 'Total' is not one of"),
        ("Student,ID,SIS Login ID,Section\nA,7.0,a,S\n", "'7.0' is not one of Canvas's"),
        ("id,ID\n1,2\n", "two columns"),
        ('id,name\ns1,"One\ns2,Two\n', "quotation mark"),
        ('id,name,note\ns1,One,"late\ns2,Two,\n', "quotation mark"),
    ],
)
def test_refuses_what_is_ambiguous_and_names_the_cause(tmp_path, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, text)


def test_another_encoding_is_refused_not_misread(tmp_path):
    with pytest.raises(ValueError, match="CSV UTF-8"):
        read(tmp_path, "id,name\ns1,Zoë\n", "cp1252")


def test_a_missing_id_number_falls_back_on_the_address_and_a_column_can_be_chosen(tmp_path):
    text = "First name,Last name,ID number,Email address,Quiz,Quiz\nA,One,,a@x,1,2\nB,Two,9,b@x,,\n"
    assert read(tmp_path, text) == [Student("a@x", "A One"), Student("9", "B Two")]
    chosen = read_roster(tmp_path / "roster.csv", id_column="email address")
    assert [student.id for student in chosen.students] == ["a@x", "b@x"]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Identifier,Full name\nParticipant 5,A One\nParticipant 6,B Two", ["A One", "B Two"]),
        (
            "Identifier,Full name\nParticipant 5,A\nParticipant 6,A",
            ["Participant 5", "Participant 6"],
        ),
        ("Identifier,Status\nParticipant 5,No submission", ["Participant 5"]),
        (
            "LastName;FirstName;ID;SIS Login ID;Section\n    Points Possible;;;;\n"
            "One;A;7;a;S\nStudent;Test;8;b;S",
            ["7"],
        ),
    ],
)
def test_reads_the_platforms_other_layouts(tmp_path, text, ids):
    assert [student.id for student in read(tmp_path, text)] == ids
