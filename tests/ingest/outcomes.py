"""What a reading gives, in the forms that the tests of tools compare."""

import json

import agreement
from agreement.ingest.api import open_reading


def measured(path, **options):
    return dict(open_reading(path, options).outcome[0])


def unmeasured(path, **options):
    """Each question's kind and count."""
    questions = open_reading(path, options).outcome[1]
    return {one.name: (one.kind, sum(one.per_annotator.values())) for one in questions}


def figure(study, name="box_f1"):
    return agreement.summarize(study, resamples=100).coefficients[name].value


def warned(study, words):
    return any(words in warning for warning in study.warnings)


def statuses(path):
    return agreement.ledger(path)["status"].value_counts().to_dict()


def as_json(save, content, name="export.json"):
    return save(json.dumps(content), name)
