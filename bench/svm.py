"""The peer of the document presets, TF-IDF with a linear SVM: svm.py TRAIN.jsonl.gz TEST.jsonl.gz"""

import gzip
import json
import sys

import sklearn
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC


def read(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        documents = [json.loads(line) for line in lines]
    return [document["text"] for document in documents], [document["label"] for document in documents]


training, test = map(read, sys.argv[1:])
model = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC(random_state=1)).fit(*training)
print(
    f"TF-IDF with a linear SVM (scikit-learn {sklearn.__version__}): accuracy {model.score(*test):.2%}"
    f" on {len(test[0])} documents, trained on {len(training[0])}."
)
