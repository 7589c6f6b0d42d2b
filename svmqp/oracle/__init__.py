"""`verify` and `audit`: the judge, with a diagnosis and with adapters for other libraries' models."""

from .findings import Diagnosis, Finding
from .models import audit
from .verification import audit_answer, verify

__all__ = ["Diagnosis", "Finding", "audit", "audit_answer", "verify"]
