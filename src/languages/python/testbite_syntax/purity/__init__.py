"""Tells the proof of purity what Python code can reach. The shapes are those of witness/purity/facts.ts."""
