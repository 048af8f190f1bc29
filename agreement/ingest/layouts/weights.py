"""Every reason that a layout can give, with its weight. `python -m benchmarks.table_corpus` scores them."""

from typing import NamedTuple

# A reading that scores under ENOUGH is doubtful. So is one that leads another by no more than CLOSE.
ENOUGH, CLOSE = 3, 1


class Reason(NamedTuple):
    weight: int
    words: str


REASONS = {
    # Whether the supposed ratings of an item agree
    "strong agreement": Reason(2, "an item's labels agree well"),
    "some agreement": Reason(1, "an item's labels agree more than by chance"),
    "unclear agreement": Reason(0, "the labels show no clear agreement"),
    "no agreement": Reason(-1, "the labels agree no more than by chance"),
    # What the names of the supposed annotators stand for
    "annotators": Reason(5, "the annotators are called such"),
    "people": Reason(3, "the annotators have people's names or codes"),
    "seats": Reason(3, "the answers are numbered"),
    "unknown": Reason(0, "nothing in the headers speaks of annotators or ratings"),
    "items": Reason(-3, "the supposed annotators are named like items or questions"),
    "qualities": Reason(-3, "the supposed annotators are named like things to be measured"),
    # What the supposed labels are like
    "one scale": Reason(1, "the columns hold the same labels"),
    "several scales": Reason(-2, "the columns hold different labels"),
    "words": Reason(1, "the labels are words"),
    "flags": Reason(-1, "columns of yes and no often answer different questions"),
    "measurements": Reason(-2, "the values look like measurements"),
    "uneven use": Reason(-1, "the columns use the labels very differently"),
    "label header": Reason(1, "the labels are called such"),
    # The header
    "bare matrix": Reason(2, "it holds labels and nothing else"),
    "less likely header": Reason(-1, "another row is a likelier header"),
    # Columns that say who and what
    "annotator column": Reason(5, "a column is headed as the annotator"),
    "item column": Reason(2, "a column is headed as the item"),
    "no label header": Reason(-2, "no column is headed as a label"),
    "no item header": Reason(-3, "no column is headed as the item"),
    "crossed keys": Reason(1, "two columns each repeat, and together never do"),
    "nothing shared": Reason(-3, "no item is rated twice"),
    "many repeats": Reason(-1, "people often rate one item again"),
    "unexplained repeats": Reason(-5, "people often rate one item again, so the item column may be wrong"),
    "prose for names": Reason(-6, "the supposed annotators' names read like sentences"),
    "names removed": Reason(-7, "the annotators' names have been removed"),
    "plain id split": Reason(-2, "the id alone is headed as the item"),
    "no person": Reason(-3, "the supposed items or annotators look like something else"),
    "annotators elsewhere": Reason(-4, "other columns seem to name the annotators"),
    "items repeat": Reason(-3, "each item has several rows"),
    "more annotators than items": Reason(-1, "there would be more annotators than items"),
    "smaller group": Reason(-1, "more columns share another set of labels"),
    "many questions": Reason(-2, "there would be very many questions"),
    "copies": Reason(-4, "the columns are copies of each other"),
    "items across": Reason(2, "the columns are named like items"),
    "questionnaire": Reason(-7, "the columns have different answers, as different questions do"),
    "paired columns": Reason(12, "each column of labels has a column of names"),
    # One person's file
    "one label each": Reason(3, "each item has one label"),
    "one of several": Reason(4, "it is one of several files that name nobody"),
    "files share items": Reason(3, "the files hold the same items"),
    "named by path": Reason(20, "annotators are to be named after files or folders"),
    # Counts
    "same labels on both sides": Reason(15, "the rows and the columns have the same labels"),
    "column of counts": Reason(15, "a column counts each combination of labels"),
    "square of numbers": Reason(6, "it is a square of numbers"),
    "constant sum": Reason(8, "every row adds up to the same number"),
    "total column": Reason(3, "a column holds each row's total"),
    "rival counts": Reason(2, "where one count is high the others are low"),
    "counts rise together": Reason(-4, "the counts rise and fall together"),
    "few zeros": Reason(-3, "hardly any count is 0"),
    "percentages": Reason(-8, "rows that add up to 100 may be percentages"),
    # Lists, rows without names, and checklists
    "repeats in lists": Reason(4, "the lists repeat their members, as votes do and sets do not"),
    "list of names": Reason(10, "another column lists as many names"),
    "a value for each word": Reason(-4, "the lists are as long as a list of words"),
    "rows repeat": Reason(1, "each item has several rows, and nothing says whose"),
    "rows told apart": Reason(-3, "another column tells an item's rows apart"),
    "full checklist": Reason(9, "each person says yes or no to the same categories on each item"),
    "category header": Reason(4, "the categories are called such"),
}
