"""Measures the report's topics beside TF-IDF with k-means: topics.py TURNLIGHT DATA [SEEDS]

Each trial draws 24 intents from a public set and wraps each request in a chat. The bot fails most
chats of three intents, and a few of the others. DATA holds utterances.jsonl.gz, clinc150.jsonl.gz
and natcs.jsonl.gz.
"""

import gzip
import json
import random
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

SETS = ["banking77", "clinc150", "hint3", "hwu64", "bitext", "natcs"]
INTENTS, PLANTED, FIRST_TOPICS, LEAST_PURITY = 24, 3, 5, 0.6
FEWEST_REQUESTS, MOST_REQUESTS = 20, 80
PLANTED_FAILURE_RATE, USUAL_FAILURE_RATE = 0.8, 0.08
# These are no single need, or are themselves a reason to escalate.
NOT_INTENTS = {"oos", "NO_NODES_DETECTED", "CHAT_WITH_AN_AGENT", "CHAT_WITH_AGENT"}
NOT_INTENTS |= {"contact_human_agent", "contact_customer_service", "complaint"}

ANSWERS = ["Of course. Here is how that works.", "I have looked it up, and here are the details."]
THANKS = ["thanks", "great, thank you", "ok, that helps"]
FAILURES = ["Sorry, I didn't understand that.", "I'm not sure what you mean. Could you rephrase?"]
COMPLAINTS = ["that is not what I asked", "you are not helping", "no, read my message again"]
DEMANDS = ["let me talk to a real person", "this is useless, get me a human", "I want an agent now"]


def records(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def public_sets(folder):
    labelled = [(row["source"], row["label"], row["text"]) for row in records(folder / "utterances.jsonl.gz")]
    for source in ["clinc150", "natcs"]:
        for chat in records(folder / f"{source}.jsonl.gz"):
            labelled.append((source, chat["turn_labels"][0], chat["turns"][0]["text"]))
    sets = defaultdict(lambda: defaultdict(list))
    for source, intent, text in labelled:
        if intent not in NOT_INTENTS:
            sets[source][intent].append(text)
    return {name: sets[name] for name in SETS}


def chat_line(number, request, fails, draw):
    script = [FAILURES, COMPLAINTS, FAILURES, DEMANDS] if fails else [ANSWERS, THANKS]
    texts = [request] + [draw.choice(choices) for choices in script]
    turns = [{"role": ["customer", "bot"][at % 2], "text": text} for at, text in enumerate(texts)]
    return json.dumps({"id": str(number), "turns": turns})


def report_topics(turnlight, lines):
    run = subprocess.run([turnlight, "report", "-", "--json"], input="\n".join(lines), stdout=subprocess.PIPE, text=True, check=True)
    return [[int(id) for id in topic["ids"]] for topic in json.loads(run.stdout)["topics"]]


def trial(turnlight, by_intent, seed):
    draw = random.Random(seed)
    intents = draw.sample([intent for intent, texts in by_intent.items() if len(texts) >= FEWEST_REQUESTS], INTENTS)
    planted = intents[:PLANTED]
    truth, requests, lines = [], [], []
    for intent in intents:
        rate = PLANTED_FAILURE_RATE if intent in planted else USUAL_FAILURE_RATE
        for request in draw.sample(by_intent[intent], min(MOST_REQUESTS, len(by_intent[intent]))):
            lines.append(chat_line(len(lines), request, draw.random() < rate, draw))
            truth.append(intent)
            requests.append(request)

    topics = report_topics(turnlight, lines)
    found = set()
    for chats in topics[:FIRST_TOPICS]:
        [(intent, size)] = Counter(truth[chat] for chat in chats).most_common(1)
        if intent in planted and size >= LEAST_PURITY * len(chats):
            found.add(intent)
    topic_of = {chat: place for place, chats in enumerate(topics) for chat in chats}
    ours = [topic_of[chat] for chat in range(len(truth))]
    # The baseline is given each bare request and the true number of intents. The report gets neither.
    weights = TfidfVectorizer(sublinear_tf=True).fit_transform(requests)
    baseline = KMeans(INTENTS, n_init=10, random_state=seed).fit_predict(weights)
    agreement = [score(truth, labels) for score in [normalized_mutual_info_score, adjusted_rand_score] for labels in [ours, baseline]]
    return len(found), len(topics), *agreement


def main(turnlight, folder, seeds="10"):
    print("| Set | Trials with all three found | Planted intents found | Topics | NMI | NMI, k-means | ARI | ARI, k-means |")
    print("|---" * 8 + "|")
    for name, by_intent in public_sets(Path(folder)).items():
        found, topics, *agreement = zip(*(trial(turnlight, by_intent, seed) for seed in range(int(seeds))))
        cells = [f"{found.count(PLANTED)} of {seeds}", f"{sum(found)} of {PLANTED * len(found)}", f"{mean(topics):.0f}"]
        print("|", " | ".join([name, *cells, *(f"{mean(scores):.2f}" for scores in agreement)]), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
