from .across import bayesian_signed_rank_test as bayesian_signed_rank_test
from .across import friedman_test as friedman_test
from .across import holm as holm
from .across import sign_test as sign_test
from .across import wilcoxon_holm as wilcoxon_holm
from .across import wilcoxon_test as wilcoxon_test
from .t_tests import bayesian_t_test as bayesian_t_test
from .t_tests import corrected_t_test as corrected_t_test
