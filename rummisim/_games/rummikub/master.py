def teach(mind: Record, aim: str, policy: NDArray[np.float32], danger: NDArray[np.float32]) -> None:
    """Fill in a MIND record."""
    split = len(mind["gate"]["weights"])
    mind["gate"]["weights"], mind["chooser"]["weights"] = policy[:split], policy[split:]
    mind["assessor"]["weights"], mind["aims_for_score"] = danger, aim == "score"


def prepare_mind(mind: Record, changed: Mapping[str, object]) -> None:
    aim = str(changed.get("aim", "wins"))
    teach(mind, aim, read_weights(aim), read_weights("danger"))
