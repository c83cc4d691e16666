"""Invented rows in the shape of the tables that students bring, read with no option but one."""

import io

import pytest

from logitlab import datasets

TITANIC = '''\
PassengerId,Survived,Pclass,Name,Sex,Age,SibSp,Parch,Ticket,Fare,Cabin,Embarked
1,0,3,"First, Mr. A",male,31,1,0,A/5 20001,7.5,,S
2,1,1,"Second, Mrs. B (C)",female,44,1,0,PC 10002,80.125,C11,C
3,1,3,"Third, Miss. D ""E""",female,,0,0,300003,8.05,,S
4,1,1,"Fourth, Mrs. F",female,29,1,0,110004,51.5,B22 B24,S
5,0,2,"Fifth, Mr. G",male,0.75,0,2,2605,13,F3,Q
6,0,1,"Sixth, Mr. H",male,58,0,0,17006,30,E8,S
'''
ADULT = """\
|1x3 Cross validator
41, Private, 170001, 11th, 7, Male, 0, 40, <=50K
33, ?, 93002, Bachelors, 13, Female, 0, 38, >50K
52, State-gov, 210003, 7th-8th, 4, Male, 2100, 40, <=50K
41, Private, 93002, Bachelors, 13, Male, 0, 50, >50K
27, Private, 48005, 11th, 7, Female, 0, 20, <=50K
"""
GERMAN = """\
checking_balance,months,savings_balance,employment_length,amount,default
< 0 DM,6,unknown,> 7 yrs,1100,1
1 - 200 DM,48,< 100 DM,1 - 4 yrs,5900,2
unknown,12,101 - 500 DM,4 - 7 yrs,2000,1
< 0 DM,12,< 100 DM,4 - 7 yrs,7800,2
> 200 DM,24,< 100 DM,1 - 4 yrs,1100,1
"""
AUTO = """\
mpg\tcylinders\thorsepower weight\tyear\tname
17.5   8   135.0      3510.      70\t"maker one 320"
24.0   4   ?          2050.      70\t"maker two"
31.5   4   66.00      1990.      76\t"maker 504"
19.0   6   100.0      3280.      76\t"maker 4 (sw)"
"""
WAGE = """\
"","age","sex","education","health","health_ins","wage"
"230001",19,"1. Male","1. < HS Grad","1. <=Good","2. No",71.5
"86002",25,"1. Male","4. College Grad","2. >=Very Good","2. No",69.25
"161003",44,"1. Male","4. College Grad","1. <=Good","1. Yes",128.75
"11004",44,"1. Male","2. HS Grad","2. >=Very Good","1. Yes",150.5
"""
ROLES = {"t": "target", "n": "number", "i": "indicators", "-": "left out"}


@pytest.mark.parametrize(
    "content, target, roles, first_row",
    [
        (TITANIC, "Survived", "-tn-innn-n-i", [3, 1, 31, 1, 0, 7.5, 0, 1]),
        (ADULT, "column 9", "ninininnt", [41, 1, 0, 170001, 0, 0, 7, 1, 0, 40]),
        (GERMAN, "default", "iniint", [1, 0, 0, 6, 0, 1, 0, 1, 1100]),
        (AUTO, "mpg", "tnnnn-", [8, 135, 3510, 70]),
        (WAGE, "health_ins", "-n-iitn", [19, 0, 0, 0, 71.5]),
    ],
    ids=["Titanic", "Adult", "German credit", "Auto", "Wage"],
)
def test_each_column_becomes_what_it_should_and_the_notes_say_so(content, target, roles, first_row):
    data = datasets.read_csv(io.StringIO(content), target, missing="fill")
    names = datasets.column_names(io.StringIO(content))
    assert [(n.name, n.role) for n in data.column_notes] == list(zip(names, map(ROLES.get, roles)))
    assert all(repr(name) in str(data) for name in names)
    assert sum((note.features for note in data.column_notes), ()) == data.feature_names
    assert data.X[0].tolist() == first_row
