"""Lesson 00: one question, to show how an exercise is answered."""

from lessons_lib.exercises.checking import Exercise, Say

score = Exercise("00a", 2)
score.mistakes = {
    -1: Say("这是 w·x，还要加上 b。", "That is w·x. Now add b."),
    -4: Say("b 是 3，要加上它，不是减去。", "Add b; do not subtract it."),
    8: Say("留意 w 的第二个分量是负的。", "Mind the minus sign in w."),
}
