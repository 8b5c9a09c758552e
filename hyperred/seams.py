"""What a linker, a coreference or a verifier of your own is handed. docs/python.md says how to write one."""

from hyperred_build.engine.collaborator import Context
from hyperred_build.records.documents import Document, Mention
from hyperred_build.verifier.facts import AlignedFact, Assessment
from hyperred_build.verifier.learned import LearnedVerifier as ShippedVerifier
from hyperred_build.verifier.linear import QuickVerifier

__all__ = ["AlignedFact", "Assessment", "Context", "Document", "Mention", "QuickVerifier", "ShippedVerifier"]
