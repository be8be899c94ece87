"""A made-up conference, whose papers use some words as subjects and others in passing."""

import random

from recommender import Paper

# Each subject, with other words that its papers use.
SUBJECTS = {
    "diffusion models": "guided sampling, denoising, high resolution images, image editing",
    "video generation": "video diffusion, image generation, frames, motion",
    "image generation": "diffusion, video generation, pixels, vision",
    "flow matching": "velocity fields, straight paths, transport",
    "3D scene generation": "meshes, point clouds, radiance fields",
    "audio synthesis": "speech, waveforms, music",
    "LLM agents": "tool use, memory, planning, large language models (LLMs)",
    "reasoning models": "chain of thought, large language models (LLMs), verifiers, chess",
    "speculative decoding": "draft model, latency, LLM serving, without losing accuracy",
    "theorem proving": "Lean, language models, tactics, theorems",
    "pruning": "sparsity, calibration, masks",
    "quantization": "rounding, outliers, less memory, low precision",
    "differential privacy": "noise, privacy budget, sampling without replacement",
    "federated learning": "clients, aggregation, communication",
    "machine unlearning": "forget set, deletion requests, retraining",
    "watermarks": "remove watermarks, provenance, detection",
    "bandits": "no regret, arms, exploration",
    "auctions": "bidders, revenue, design of mechanisms",
    "fair division": "envy, goods, allocations",
    "offline reinforcement learning": "reinforcement learning (RL), offline RL, policies, rewards",
    "legged robots": "reinforcement learning (RL), sim-to-real, locomotion policies, robotics",
    "vision-language-action models": "vision-language-action (VLA), VLAs, manipulation, robotics",
    "continual learning": "avoid forgetting, catastrophic forgetting, without forgetting, replay",
    "self-supervised learning": "without labels, augmentations, collapse",
    "conformal prediction": "coverage, prediction sets, exchangeability",
    "causal inference": "causal discovery, confounders, treatment effects",
    "anomaly detection": "sensor streams, outliers, alarms",
    "protein design": "binders, folding, sequences",
    "chemistry": "molecules, reactions, catalysts",
    "weather forecasting": "climate, precipitation, extremes, storms",
    "time series classification": "forecasting, shapelets, sensors",
    "MRI segmentation": "scans, tumours, radiology",
    "CT reconstruction": "sinograms, low dose, scans",
    "sparse autoencoders": "circuits, interpretability, features, neurons",
    "analog circuits": "transistors, sizing, amplifiers",
    "graph neural networks": "message passing, nodes, edges",
    "transformers": "skip connections, without normalization, in-context learning",
    "Monte Carlo tree search": "rollouts, planning, games",
    "uncertainty quantification": "ensembles, calibration, intervals",
    "autonomous driving": "lanes, traffic, lidar",
    "recommender systems": "users, items, clicks",
    "hate speech detection": "moderation, NLP, toxicity",
}
FILLER = """
    help team goal study student school method simple strong recent common small large real thing
    useful open practice design prove build setting benchmark improve compare data training during
    week first theory analysis limit cost field world result question long vision video
    normalization
""".split()  # noqa: SIM905
AUTHORS = ["Ida Quill", "Tomas Lind", "Nia Okoro", "Ivo Long", "Mara Quell"]
PAPERS_EACH = 24


def conference_papers():
    """Papers with ids such as "bandits 3". A few on chemistry use RL."""
    chance, papers = random.Random(0), []
    for subject, words in SUBJECTS.items():
        for number in range(PAPERS_EACH):
            first, second, third = chance.sample(words.split(", "), 3)
            if subject == "chemistry" and number % 6 == 5:
                third = "reinforcement learning (RL)"
            some = [", ".join(chance.sample(FILLER, 3)) for _ in range(2)]
            abstract = (
                f"We look at {subject}, and above all at {first}. For {subject} there is {some[0]}."
                f" With {second} and {third}, our {subject} has {some[1]}, as does {first}."
            )
            title = f"{subject[0].upper()}{subject[1:]} with {first}, part {number}"
            papers.append(Paper(f"{subject} {number}", title, abstract, (chance.choice(AUTHORS),)))
    return papers
