"""The API's topics, in the order of its page."""

_TOPICS = {
    "Leaderboard": "Rankings, exports, an entry's history, and comparisons.",
    "Submitting": "Upload sources, queue their jobs, and publish the results.",
    "Jobs": "One job's state, result, log and programs.",
    "Projects": "Gate a repository's commits, and read its history.",
    "Vector sets": "More test vectors for a scheme's jobs.",
    "Nightly": "The nightly check of all public implementations.",
    "Boards": "The lab's boards and queues.",
    "Agents": "For pqfarm's own workers, which take jobs and send results.",
    "Farm": "Whether the farm is up.",
}
TAGS = [{"name": name, "description": words} for name, words in _TOPICS.items()]
