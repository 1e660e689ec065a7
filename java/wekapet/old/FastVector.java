package wekapet.old;

import java.io.Serializable;
import java.util.Arrays;

/** Reads Weka 3.6's FastVector, which today's class would read as empty. */
public final class FastVector implements Serializable {
  private static final long serialVersionUID = -2173635135622930169L;

  private Object[] m_Objects;
  private int m_Size;

  @SuppressWarnings("deprecation")
  private Object readResolve() {
    weka.core.FastVector<Object> vector = new weka.core.FastVector<>();
    vector.addAll(Arrays.asList(m_Objects).subList(0, m_Size));
    return vector;
  }
}
