package wekapet.models;

import weka.core.Instances;
import wekapet.serial.Storage;
import wekapet.versions.OtherWekaClassifier;

/** A fitted scheme and the header of its training data. */
public abstract class Fitted {
  public final Instances header;

  Fitted(Instances header) {
    this.header = header;
  }

  /** Weka's own object, which may be of another version of Weka. */
  public abstract Object scheme();

  public Object headerInItsWeka() throws Exception {
    return header;
  }

  /** Weka's own object within anything that Python may hold: a model, a classifier or a filter. */
  public static Object schemeOf(Object held) {
    if (held instanceof OtherWekaClassifier) {
      return ((OtherWekaClassifier) held).inner;
    }
    return held instanceof Fitted ? ((Fitted) held).scheme() : held;
  }

  /** The bytes of a .model file, as the scheme's Weka writes it. */
  public static byte[] save(Fitted fitted) throws Exception {
    synchronized (fitted) {
      return Storage.write(fitted.scheme(), fitted.headerInItsWeka());
    }
  }
}
