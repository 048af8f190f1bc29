"""Why a row or a file gives no answer. These are the ledger's statuses, so they never change."""

from typing import Literal

Unused = Literal[
    # Rows
    "header",
    "repeated_header",
    "title_row",
    "empty_row",
    "summary_row",
    "not_annotated",
    "not_a_decision",
    "survey_page",
    "further_span",
    "further_category",
    "decision_sent_back",
    # Listed by id alone
    "draft",
    "model_prediction",
    # Rows, or whole files and sheets
    "content_only",
    "gold_only",
    "list_of_chosen_ratings",
    "sheet_not_chosen",
    "not_an_annotator",
    "merged_answers",
    "no_ratings_found",
    "not_a_data_file",
    "empty_file",
]


def in_words(reason: str) -> str:
    return reason.replace("_", " ")
