"""The properties and items that the builder gives a meaning to, by their ids on Wikidata."""

START_TIME, END_TIME = "P580", "P582"
DATE_OF_BIRTH, DATE_OF_DEATH = "P569", "P570"
INSTANCE_OF, HUMAN = "P31", "Q5"
SCHOLARLY_ARTICLE = "Q13442814"
GENDER, MALE, FEMALE = "P21", "Q6581097", "Q6581072"
TRANS_MAN, TRANS_WOMAN = "Q2449503", "Q1052281"

MEANINGS = {
    START_TIME: "start",
    END_TIME: "end",
    INSTANCE_OF: "type",
    HUMAN: "human",
    GENDER: "gender",
    MALE: "male",
    TRANS_MAN: "male",
    FEMALE: "female",
    TRANS_WOMAN: "female",
}
"""What SQL knows them by."""
