package wekapet.models;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import weka.clusterers.Cobweb;
import weka.core.SerializedObject;
import weka.experiment.Stats;
import wekapet.reflect.ObjectGraph;
import wekapet.reflect.Reflection;

/**
 * The fields in which a fitted scheme remembers the rows that it has predicted, on any version of
 * Weka. Distances widen their ranges, AddID counts, and an old Vote draws lots for its ties.
 * Cobweb adds a row to its sums and takes it off again, which a large value does not leave as they
 * were.
 */
final class Memory {
  /** Each is a class and its fields. Before 3.5, the lazy learners kept their ranges themselves. */
  private static final String[] PLACES = {
    "weka.core.NormalizableDistance m_Ranges",
    "weka.core.EuclideanDistance m_Ranges",
    "weka.classifiers.lazy.IB1 m_MinArray m_MaxArray",
    "weka.classifiers.lazy.IBk m_Min m_Max",
    "weka.classifiers.lazy.LWL m_Min m_Max",
    "weka.classifiers.rules.NNge m_MinArray m_MaxArray",
    "weka.classifiers.meta.Vote m_Random",
    "weka.filters.unsupervised.attribute.AddID m_Counter",
  };

  static final Memory NONE = new Memory();

  private final List<Object> owners = new ArrayList<>();
  private final List<Field> fields = new ArrayList<>();
  private Stats[] sums = {};

  private Memory() {}

  static Memory of(Object scheme) throws Exception {
    Memory memory = new Memory();
    List<Object> parts = ObjectGraph.parts(Fitted.schemeOf(scheme));
    if (parts.stream().anyMatch(Cobweb.class::isInstance)) {
      memory.sums = parts.stream().filter(Stats.class::isInstance).toArray(Stats[]::new);
    }
    for (Object part : parts) {
      for (String place : PLACES) {
        if (Reflection.isA(part, place.substring(0, place.indexOf(' ')))) {
          memory.add(part, place.split(" "));
          break;
        }
      }
    }
    return memory;
  }

  boolean isEmpty() {
    return fields.isEmpty() && sums.length == 0;
  }

  /** Notes the fields as they are now. Closing the result puts them back, as often as needed. */
  AutoCloseable snapshot() throws Exception {
    Object[] held = new Object[fields.size()];
    Object[] copies = new Object[held.length];
    for (int at = 0; at < held.length; at++) {
      held[at] = fields.get(at).get(owners.get(at));
      copies[at] = copyOf(held[at]);
    }
    Stats[] before = (Stats[]) copyOf(sums);
    return () -> {
      for (int at = 0; at < sums.length; at++) {
        Stats now = sums[at];
        Stats was = before[at];
        // Few have changed, and comparing is far quicker than copying.
        if (now.sum != was.sum || now.sumSq != was.sumSq || now.mean != was.mean
            || Double.compare(now.stdDev, was.stdDev) != 0) {
          Reflection.copy(Stats.class, was, now);
        }
      }
      for (int at = 0; at < held.length; at++) {
        fields.get(at).set(owners.get(at), restored(held[at], copies[at]));
      }
    };
  }

  private void add(Object part, String[] place) throws Exception {
    if (Reflection.get(part, "m_Data") != null && Reflection.get(part, "m_Validated") != null) {
      // A distance works out its ranges when it is first asked.
      Reflection.call(part, "getRanges");
    }
    for (int at = 1; at < place.length; at++) {
      if (Reflection.get(part, place[at]) != null) {
        owners.add(part);
        fields.add(Reflection.field(part.getClass(), place[at]));
      }
    }
  }

  private static Object copyOf(Object held) throws Exception {
    if (held instanceof double[][]) {
      return Arrays.stream((double[][]) held).map(double[]::clone).toArray(double[][]::new);
    }
    return held == null ? null : new SerializedObject(held).getObject();
  }

  /** Arrays are filled in place, since a search tree may share them. */
  private static Object restored(Object held, Object copy) throws Exception {
    if (held instanceof double[]) {
      System.arraycopy(copy, 0, held, 0, ((double[]) held).length);
    } else if (held instanceof double[][]) {
      for (int at = 0; at < ((double[][]) held).length; at++) {
        restored(((double[][]) held)[at], ((double[][]) copy)[at]);
      }
    }
    return held instanceof Random ? copyOf(copy) : held;
  }
}
