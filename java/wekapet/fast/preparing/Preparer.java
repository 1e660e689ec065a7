package wekapet.fast.preparing;

import weka.attributeSelection.CfsSubsetEval;
import weka.filters.supervised.attribute.Discretize;

/**
 * A quicker subclass of a filter or an evaluator with which a wrapper prepares its member's rows.
 * It takes the stock object's place while the wrapper is fitted.
 */
public interface Preparer {
  /** Null if there is none for this object. */
  static Preparer of(Object stock) {
    if (stock.getClass() == Discretize.class) {
      return new FastDiscretize((Discretize) stock);
    }
    return stock.getClass() == CfsSubsetEval.class ? new CountingCfs((CfsSubsetEval) stock) : null;
  }

  /** The stock object, as it would be had it done the work itself. */
  Object toStock();

  /** The name of the fast path, or an empty string if the work was left to Weka. */
  String path();
}
