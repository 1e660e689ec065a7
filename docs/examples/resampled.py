"""A pipeline for study.toml. It balances the classes of each training fold, and of no test fold."""

from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.linear_model import LogisticRegression

smote_logistic = make_pipeline(SMOTE(), LogisticRegression())
