package wekapet.inspect;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import weka.core.Attribute;
import weka.core.Instances;
import wekapet.models.Clusterers;
import wekapet.models.Model;
import wekapet.reflect.Reflection;
import wekapet.serial.Storage;
import wekapet.versions.OtherWekaClassifier;

/**
 * Takes free text, and the labels of columns that nothing reads, out of a fitted scheme that is
 * about to be stored. Fields are reached by name, so that this serves every version of Weka.
 */
public final class Withholding {
  private Withholding() {}

  /** Changes a model, filter or clusterer in place, so it must be a copy that no one else uses. */
  public static void apply(Object fitted, Object[] unreadColumns) throws Exception {
    Object[] roots = {fitted};
    if (fitted instanceof Model) {
      roots = new Object[] {classifierOf((Model) fitted), ((Model) fitted).header};
    } else if (fitted instanceof Clusterers) {
      roots = new Object[] {Reflection.get(fitted, "clusterer"), Reflection.get(fitted, "header")};
    }
    Set<Object> unread = new HashSet<>(Arrays.asList(unreadColumns));
    Set<Object> attributes = Collections.newSetFromMap(new IdentityHashMap<>());
    Set<String> comparedTexts = new HashSet<>();
    List<Object> parts = Storage.find(roots, Object.class);
    for (Object part : parts) {
      if (Reflection.isA(part, "weka.core.Attribute")) {
        attributes.add(part);
      } else if (Reflection.isA(part, "weka.core.Instances")) {
        attributes.addAll(Arrays.asList(attributesOf(part)));
      } else if (Reflection.isA(part, "weka.core.tokenizers.Tokenizer")) {
        // A tokenizer keeps the last text that it was given.
        part.getClass().getMethod("tokenize", String.class).invoke(part, "");
      }
      Stream.of(attributesOf(rowsComparedBy(part)))
          .map(Withholding::nameOf)
          .forEach(comparedTexts::add);
    }
    for (Object attribute : attributes) {
      int type = (int) Reflection.get(attribute, "m_Type");
      if (type == Attribute.STRING && !comparedTexts.contains(nameOf(attribute))) {
        replaceValues(attribute, false);
      } else if (type == Attribute.NOMINAL && unread.contains(nameOf(attribute))) {
        replaceValues(attribute, true);
      }
    }
    if (fitted instanceof Model) {
      renameIndicators(attributes, parts, unread, ((Model) fitted).header);
    }
  }

  /** NominalToBinary makes columns with the names column=label. */
  @SuppressWarnings("unchecked")
  private static void renameIndicators(
      Set<Object> attributes, List<Object> parts, Set<Object> unread, Instances header) {
    Map<String, String> renamed = new TreeMap<>();
    for (Object attribute : attributes) {
      String name = nameOf(attribute);
      for (int at = name.indexOf('='); at >= 0; at = name.indexOf('=', at + 1)) {
        if (unread.contains(name.substring(0, at)) && header.attribute(name) == null) {
          renamed.putIfAbsent(name, name.substring(0, at + 1));
        }
      }
    }
    int[] count = {0};
    renamed.replaceAll((name, start) -> start + standIn(count[0]++));
    for (Object attribute : attributes) {
      String name = nameOf(attribute);
      Reflection.set(attribute, "m_Name", renamed.getOrDefault(name, name));
    }
    for (Object part : parts) {
      Map<String, Integer> positions =
          (Map<String, Integer>) Reflection.get(part, "m_NamesToAttributeIndices");
      if (positions != null) {
        Map<String, Integer> before = new TreeMap<>(positions);
        positions.clear();
        before.forEach((name, at) -> positions.put(renamed.getOrDefault(name, name), at));
      }
    }
  }

  /** wekapet/data/withheld.py has the same stand-ins. */
  private static String standIn(int position) {
    return "<withheld " + (position + 1) + ">";
  }

  /** The training rows of a scheme that answers by comparing a row with them, or else null. */
  private static Object rowsComparedBy(Object part) {
    String name = part.getClass().getName();
    if (name.startsWith("weka.classifiers.lazy.")) {
      return Reflection.get(part, "m_Train");
    }
    if (name.startsWith("weka.clusterers.")) {
      return Reflection.get(part, "m_instances");
    }
    return name.endsWith(".StringKernel") ? Reflection.get(part, "m_data") : null;
  }

  /** The number of values stays, as rows and trees refer to them by position. */
  @SuppressWarnings("unchecked")
  private static void replaceValues(Object attribute, boolean areLabels) {
    Object info = Reflection.get(attribute, "m_AttributeInfo");
    Object owner = info == null ? attribute : info;
    Map<Object, Integer> positions = (Map<Object, Integer>) Reflection.get(owner, "m_Hashtable");
    Object values = Reflection.get(owner, "m_Values");
    Object[] oldVector = values instanceof List ? null : (Object[]) Reflection.get(values, "m_Objects");
    List<Object> list = oldVector == null ? (List<Object>) values : Arrays.asList(oldVector);
    positions.clear();
    for (int at = 0; at < list.size() && list.get(at) != null; at++) {
      list.set(at, areLabels ? standIn(at) : "");
      positions.putIfAbsent(list.get(at), at);
    }
  }

  /**
   * The bytes of a .model file for Weka, whose command line refuses a test file unless its labels
   * are those of the file's second object. So a header with stand-ins comes third, after a null.
   */
  public static byte[] forWeka(Model model) throws Exception {
    Object header = model.header;
    if (model.classifier instanceof OtherWekaClassifier) {
      header = ((OtherWekaClassifier) model.classifier).weka.header(model.header);
    }
    return Storage.write(classifierOf(model), null, header);
  }

  static Object classifierOf(Model model) {
    return model.classifier instanceof OtherWekaClassifier
        ? ((OtherWekaClassifier) model.classifier).inner
        : model.classifier;
  }

  static String nameOf(Object attribute) {
    return (String) Reflection.get(attribute, "m_Name");
  }

  /** The columns of a table, or none for null. */
  static Object[] attributesOf(Object table) {
    Object attributes = Reflection.get(table, "m_Attributes");
    if (attributes == null || attributes instanceof List) {
      return attributes == null ? new Object[0] : ((List<?>) attributes).toArray();
    }
    // Until Weka 3.7, a FastVector was no List.
    Object[] room = (Object[]) Reflection.get(attributes, "m_Objects");
    return Arrays.copyOf(room, (int) Reflection.get(attributes, "m_Size"));
  }
}
