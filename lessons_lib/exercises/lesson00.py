"""Lesson 00: one question, to show how an exercise is answered."""

from lessons_lib.exercises.checking import Exercise
from lessons_lib.language import tr


def exercises() -> dict[str, Exercise]:
    mistakes = {
        tr("这是 w·x，还要加上 b。", "That is w·x. Now add b."): -1,
        tr("b 是 3，要加上它，不是减去。", "Add b; do not subtract it."): -4,
        tr("留意 w 的第二个分量是负的。", "Mind the minus sign in w."): 8,
    }
    return {"00a": Exercise(solution=2, mistakes=mistakes)}
