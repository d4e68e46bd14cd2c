"""Homework that gives each student her own numbers and marks itself, and exam papers.

`assigning`, `marking` and `exams` hold the three commands' functions: `assign`, `mark`, `exam`.
"""
