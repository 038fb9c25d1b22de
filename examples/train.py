"""Train a linear policy by REINFORCE on the real server, then compare it with a random one on fresh episodes."""

import argparse
import json
from pathlib import Path

import gymnasium
import numpy as np

from botclient.envs import OBSERVATION_NAMES

USED = ["health", "armor", "holding.machinegun", "enemy0.known", "enemy0.visible", "enemy0.distance"]
COLUMNS = [OBSERVATION_NAMES.index(name) for name in USED]
DISCOUNT = 0.9
RATE = 0.25
EPISODES_PER_LINE = 10
Z_95 = 1.96  # standard errors to each side of a 95% interval


def softmax(logits: np.ndarray) -> np.ndarray:
    return np.exp(logits - np.logaddexp.reduce(logits))


def discounted_returns(rewards: list[float]) -> np.ndarray:
    """Return for each step its reward, plus the discounted rewards that follow."""
    returns = np.array(rewards)
    for step in reversed(range(len(rewards) - 1)):
        returns[step] += DISCOUNT * returns[step + 1]
    return returns


def play(env: gymnasium.Env, weights: list[np.ndarray], rng: np.random.Generator) -> tuple[float, list[np.ndarray]]:
    """Play an episode with one softmax for each part of the action. Return its reward, and the policy's gradient."""
    observation, _ = env.reset()
    rewards = []
    slopes: list[list[np.ndarray]] = [[] for _ in weights]  # of the choice's log-probability, by part and step
    is_over = False
    while not is_over:
        features = np.append(observation[COLUMNS], 1.0)
        action = []
        for part_weights, part_slopes in zip(weights, slopes, strict=True):
            chances = softmax(part_weights @ features)
            choice = rng.choice(len(chances), p=chances)
            action.append(choice)
            part_slopes.append(np.outer(np.eye(len(chances))[choice] - chances, features))
        observation, reward, _, is_over, _ = env.step(action)
        rewards.append(float(reward))
    returns = discounted_returns(rewards)
    advantages = returns - returns.mean()
    return sum(rewards), [np.tensordot(advantages, np.array(part_slopes), 1) for part_slopes in slopes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=150)
    parser.add_argument("--tests", type=int, default=30, help="fresh episodes for each policy")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--save", type=Path, help="write every episode's reward to this JSON file")
    arguments = parser.parse_args()

    rng = np.random.default_rng(arguments.seed)
    rewards: dict[str, list[float]] = {"training": []}
    with gymnasium.make("botclient/Duel-v0", opponent="Sarge:3", actions="intents", frame_skip=10, seconds=40) as env:
        untrained = [np.zeros((size, len(COLUMNS) + 1)) for size in env.action_space.nvec]  # every choice alike
        weights = [each.copy() for each in untrained]
        for episode in range(1, arguments.episodes + 1):
            reward, gradient = play(env, weights, rng)
            for each, slope in zip(weights, gradient, strict=True):
                each += RATE * slope / max(1.0, float(np.linalg.norm(slope)))
            rewards["training"].append(reward)
            if episode % EPISODES_PER_LINE == 0:
                mean = np.mean(rewards["training"][-EPISODES_PER_LINE:])
                print(f"episode {episode}: mean reward {mean:+.2f}", flush=True)
        for name, policy in (("random", untrained), ("trained", weights)):
            rewards[name] = [play(env, policy, rng)[0] for _ in range(arguments.tests)]
            margin = Z_95 * np.std(rewards[name]) / np.sqrt(arguments.tests)
            print(f"{name}: {np.mean(rewards[name]):+.2f} +- {margin:.2f}")
    if arguments.save:
        arguments.save.write_text(json.dumps(rewards))


if __name__ == "__main__":
    main()
