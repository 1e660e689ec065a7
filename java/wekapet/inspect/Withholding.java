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
import wekapet.models.Fitted;
import wekapet.models.Model;
import wekapet.reflect.ObjectGraph;
import wekapet.reflect.Reflection;
import wekapet.serial.Storage;
import wekapet.tables.Headers;

/**
 * Takes free text, and the labels of columns that nothing reads, out of a fitted scheme that is
 * about to be stored. Fields are reached by name, so that this serves every version of Weka.
 */
public final class Withholding {
  private Withholding() {}

  /** Changes a model, filter or clusterer in place, so it must be a copy that no one else uses. */
  public static void apply(Object fitted, Object[] unreadColumns) throws Exception {
    Instances header = fitted instanceof Fitted ? ((Fitted) fitted).header : null;
    Set<Object> unread = new HashSet<>(Arrays.asList(unreadColumns));
    Set<Object> attributes = Collections.newSetFromMap(new IdentityHashMap<>());
    Set<String> comparedTexts = new HashSet<>();
    List<Object> parts = ObjectGraph.parts(new Object[] {Fitted.schemeOf(fitted), header});
    for (Object part : parts) {
      if (Reflection.isA(part, "weka.core.Attribute")) {
        attributes.add(part);
      } else if (Reflection.isA(part, "weka.core.Instances")) {
        attributes.addAll(Arrays.asList(Headers.attributesOf(part)));
      } else if (Reflection.isA(part, "weka.core.tokenizers.Tokenizer")) {
        // A tokenizer keeps the last text that it was given.
        Reflection.call(part, "tokenize", "");
      }
      Stream.of(Headers.attributesOf(rowsComparedBy(part)))
          .map(Headers::nameOf)
          .forEach(comparedTexts::add);
    }
    for (Object attribute : attributes) {
      int type = Headers.typeOf(attribute);
      if (type == Attribute.STRING && !comparedTexts.contains(Headers.nameOf(attribute))) {
        replaceValues(attribute, false);
      } else if (type == Attribute.NOMINAL && unread.contains(Headers.nameOf(attribute))) {
        replaceValues(attribute, true);
      }
    }
    if (fitted instanceof Model) {
      renameIndicators(attributes, parts, unread, header);
    }
  }

  /** NominalToBinary makes columns with the names column=label. */
  private static void renameIndicators(
      Set<Object> attributes, List<Object> parts, Set<Object> unread, Instances header) {
    Map<String, String> renamed = new TreeMap<>();
    for (Object attribute : attributes) {
      String name = Headers.nameOf(attribute);
      for (int at = name.indexOf('='); at >= 0; at = name.indexOf('=', at + 1)) {
        if (unread.contains(name.substring(0, at)) && header.attribute(name) == null) {
          renamed.putIfAbsent(name, name.substring(0, at + 1));
        }
      }
    }
    int[] count = {0};
    renamed.replaceAll((name, start) -> start + standIn(count[0]++));
    for (Object attribute : attributes) {
      String name = Headers.nameOf(attribute);
      Reflection.set(attribute, "m_Name", renamed.getOrDefault(name, name));
    }
    for (Object part : parts) {
      Map<String, Integer> positions = Reflection.get(part, "m_NamesToAttributeIndices");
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
  private static void replaceValues(Object attribute, boolean areLabels) {
    Object details = Headers.detailsOf(attribute);
    Map<Object, Integer> positions = Reflection.get(details, "m_Hashtable");
    List<Object> list = Headers.listOf(Reflection.get(details, "m_Values"));
    positions.clear();
    for (int at = 0; at < list.size(); at++) {
      list.set(at, areLabels ? standIn(at) : "");
      positions.putIfAbsent(list.get(at), at);
    }
  }

  /**
   * The bytes of a .model file for Weka, whose command line refuses a test file unless its labels
   * are those of the file's second object. So a header with stand-ins is put out of its sight.
   */
  public static byte[] forWeka(Model model) throws Exception {
    return Storage.writeWithHidden(model.scheme(), model.headerInItsWeka());
  }
}
