"""Train a linear policy by REINFORCE on the real server, then compare it with a random one on fresh episodes."""

import argparse
import json
from pathlib import Path

import gymnasium
import numpy as np

from botclient.envs import OBSERVATION_NAMES

USED = ["health", "armor", "holding.machinegun", "enemy0.known", "enemy0.visible", "enemy0.distance"]
COLUMNS = [OBSERVATION_NAMES.index(name) for name in USED]
DISCOUNT, RATE = 0.9, 0.25


def play(env: gymnasium.Env, weights: list[np.ndarray], rng: np.random.Generator) -> tuple[float, list[np.ndarray]]:
    """Play an episode with one softmax for each part of the action. Return its reward, and the policy's gradient."""
    observation, _ = env.reset()
    rewards, slopes, is_over = [], [], False
    while not is_over:
        features = np.append(observation[COLUMNS], 1.0)
        chances = [np.exp(logits - np.logaddexp.reduce(logits)) for logits in (each @ features for each in weights)]
        action = [rng.choice(len(each), p=each) for each in chances]
        slopes.append(
            [np.outer(np.eye(len(p))[choice] - p, features) for p, choice in zip(chances, action, strict=True)]
        )
        observation, reward, _, is_over, _ = env.step(action)
        rewards.append(float(reward))
    returns = np.array(
        [np.dot(rewards[start:], DISCOUNT ** np.arange(len(rewards) - start)) for start in range(len(rewards))]
    )
    advantages = returns - returns.mean()
    return sum(rewards), [np.tensordot(advantages, np.array(part), 1) for part in zip(*slopes, strict=True)]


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
            if episode % 10 == 0:
                print(f"episode {episode}: mean reward {np.mean(rewards['training'][-10:]):+.2f}", flush=True)
        for name, policy in (("random", untrained), ("trained", weights)):
            found = rewards[name] = [play(env, policy, rng)[0] for _ in range(arguments.tests)]
            print(f"{name}: {np.mean(found):+.2f} +- {1.96 * np.std(found) / len(found) ** 0.5:.2f}")
    if arguments.save:
        arguments.save.write_text(json.dumps(rewards))


if __name__ == "__main__":
    main()
