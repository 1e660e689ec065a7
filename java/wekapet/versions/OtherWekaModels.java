package wekapet.versions;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import weka.core.Instances;
import weka.core.Utils;
import wekapet.inspect.Faults;
import wekapet.models.Model;
import wekapet.serial.AllowList;
import wekapet.serial.Storage;
import wekapet.tables.Tables;

/** Fits, saves and loads models on another version of Weka. */
public final class OtherWekaModels {
  private static final int MOST_INNER_TABLES = 20;

  private OtherWekaModels() {}

  /** Checks a command line, and lists what the scheme can handle, if this Weka can say. */
  public static Object[] capabilities(OtherWeka weka, String command) throws Exception {
    OtherWekaClassifier classifier = make(weka, command);
    List<String> names = new ArrayList<>();
    if (classifier.is("CapabilitiesHandler")) {
      Object capabilities = weka.call(classifier.inner, "getCapabilities");
      Iterator<?> each = (Iterator<?>) weka.call(capabilities, "capabilities");
      each.forEachRemaining(one -> names.add(((Enum<?>) one).name().toLowerCase(Locale.ROOT)));
    }
    return names.toArray();
  }

  /** As Faults.of. */
  public static Object[] faults(OtherWeka weka, String command) throws Exception {
    return Faults.in(make(weka, command));
  }

  public static Object[] measureNames(OtherWeka weka, String command) throws Exception {
    return Collections.list(make(weka, command).enumerateMeasures()).toArray();
  }

  public static void requireAllowed(Object[] classNames, Object[] alsoAllowed) throws Exception {
    for (Object name : classNames) {
      if (!new AllowList(alsoAllowed).admitsClass((String) name)) {
        throw new Storage.Refused((String) name, "");
      }
    }
  }

  public static Model fit(OtherWeka weka, String command, Instances table, int[] rows)
      throws Exception {
    OtherWekaClassifier classifier = make(weka, command);
    if (commandLine(classifier).contains(".M5")) {
      classifier = make(weka.forM5(), command);
    }
    classifier.buildClassifier(Tables.subset(table, rows));
    return new Model(classifier, table.stringFreeStructure());
  }

  /** The bytes of a .model file, as the other Weka writes it. */
  public static byte[] save(Model model) throws Exception {
    OtherWekaClassifier classifier = (OtherWekaClassifier) model.classifier;
    synchronized (model) {
      return Storage.write(classifier.inner, classifier.weka.header(model.header));
    }
  }

  public static Model load(OtherWeka weka, byte[] bytes, Object[] alsoAllowed) throws Exception {
    Object[] parts = open(weka, bytes, alsoAllowed);
    return new Model((OtherWekaClassifier) parts[1], (Instances) parts[2]);
  }

  /** As WekaFiles.open, for a file that the other Weka is to read. */
  public static Object[] open(OtherWeka weka, byte[] bytes, Object[] alsoAllowed) throws Exception {
    Object[] parts = weka.run(() -> Storage.readModel(bytes, alsoAllowed, weka.loader));
    return new Object[] {
      parts[0] == null ? "null" : parts[0].getClass().getName(),
      classifierType(weka).isInstance(parts[0]) ? new OtherWekaClassifier(weka, parts[0]) : null,
      weka.core("Instances").isInstance(parts[1]) ? weka.bundledHeader(parts[1]) : null
    };
  }

  public static Model model(OtherWekaClassifier classifier, Instances header) {
    return new Model(classifier, header.stringFreeStructure());
  }

  public static String commandLine(OtherWekaClassifier classifier) throws Exception {
    OtherWeka weka = classifier.weka;
    Object words = classifier.is("OptionHandler") ? weka.call(classifier.inner, "getOptions") : null;
    Object options = words == null ? "" : weka.call(weka.core("Utils"), "joinOptions", words);
    return classifier.inner.getClass().getName() + " " + options;
  }

  /** As WekaFiles.innerHeaders. */
  public static Object[] innerHeaders(OtherWekaClassifier classifier) throws Exception {
    List<Object> described = new ArrayList<>();
    for (Object table : Storage.find(classifier.inner, classifier.weka.core("Instances"))) {
      if (described.size() < MOST_INNER_TABLES) {
        described.add(Tables.describe(classifier.weka.bundledHeader(table)));
      }
    }
    return described.toArray();
  }

  private static Class<?> classifierType(OtherWeka weka) throws ClassNotFoundException {
    return weka.loader.loadClass("weka.classifiers.Classifier");
  }

  private static OtherWekaClassifier make(OtherWeka weka, String command) throws Exception {
    // The bundled Weka splits the line, so that quotes mean the same for every version.
    String[] words = Utils.splitOptions(command);
    Class<?> type = weka.loader.loadClass(words[0]);
    if (!classifierType(weka).isAssignableFrom(type)) {
      throw new IllegalArgumentException("it is not a classifier");
    }
    Object options = Arrays.copyOfRange(words, 1, words.length);
    // Weka's class discovery keeps static state without locks.
    synchronized (weka) {
      Object scheme = weka.run(() -> type.getConstructor().newInstance());
      OtherWekaClassifier classifier = new OtherWekaClassifier(weka, scheme);
      if (classifier.is("OptionHandler")) {
        weka.call(scheme, "setOptions", options);
      }
      weka.call(weka.core("Utils"), "checkForRemainingOptions", options);
      return classifier;
    }
  }
}
