package wekapet.models;

import java.io.File;
import java.io.InvalidClassException;
import java.io.StreamCorruptedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.meta.Vote;
import weka.classifiers.misc.InputMappedClassifier;
import weka.classifiers.misc.SerializedClassifier;
import weka.classifiers.trees.J48;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SerializationHelper;
import weka.core.SerializedObject;
import weka.core.Utils;
import weka.filters.supervised.attribute.AddClassification;
import wekapet.reflect.ObjectGraph;
import wekapet.reflect.Reflection;
import wekapet.schemes.Schemes;
import wekapet.serial.M5;
import wekapet.serial.Storage;
import wekapet.tables.Tables;
import wekapet.versions.OtherWeka;
import wekapet.versions.OtherWekaClassifier;

/** Classifiers that were fitted elsewhere: in Weka's own .model files, or in this JVM. */
public final class WekaFiles {
  private static final int MOST_INNER_TABLES = 20;

  private WekaFiles() {}

  /**
   * [the first object's class, the classifier or false, its header or false]. The bundled Weka
   * reads the file if {@code weka} is null.
   */
  public static Object[] open(byte[] bytes, Object[] alsoAllowed, OtherWeka weka) throws Exception {
    Object[] parts =
        weka == null
            ? Storage.readModel(bytes, alsoAllowed, null)
            : weka.run(() -> Storage.readModel(bytes, alsoAllowed, weka.loader));
    Object first = parts[0];
    boolean isOther = weka != null && first != null && weka.isClassifier(first.getClass());
    Object classifier = isOther ? new OtherWekaClassifier(weka, first) : first;
    return new Object[] {
      first == null ? "null" : first.getClass().getName(),
      classifier instanceof Classifier ? classifier : null,
      Reflection.isA(parts[1], "weka.core.Instances") ? checkedHeader(parts[1], weka) : null
    };
  }

  private static Instances checkedHeader(Object saved, OtherWeka weka) throws Exception {
    Instances table = weka == null ? (Instances) saved : weka.bundledHeader(saved);
    if (table.classIndex() >= table.numAttributes()) {
      throw new StreamCorruptedException("its class is none of its columns");
    }
    return new Instances(table, 0);
  }

  public static Classifier copy(Classifier classifier) throws Exception {
    M5.refuseFault(classifier);
    return (Classifier) new SerializedObject(classifier).getObject();
  }

  public static Model model(Classifier classifier, Instances header) throws Exception {
    checkLoadedModels(classifier, header);
    // Weka gave its classifiers a batch size in 3.7.12.
    if (classifier instanceof AbstractClassifier
        && ((AbstractClassifier) classifier).getBatchSize() == null) {
      adoptOld(classifier, header);
    }
    return new Model(classifier, header.stringFreeStructure());
  }

  /** The fields that its class has gained since are zero or null. */
  private static void adoptOld(Classifier classifier, Instances header) throws Exception {
    if (classifier instanceof J48) {
      J48 tree = (J48) classifier;
      tree.setBatchSize(new J48().getBatchSize());
      tree.setNumDecimalPlaces(new J48().getNumDecimalPlaces());
      if (!tree.getCollapseTree() && !tree.getUseMDLcorrection()) {
        // Until 3.7 it always did both.
        tree.setCollapseTree(true);
        tree.setUseMDLcorrection(true);
      }
    }
    Instance row = new DenseInstance(header.numAttributes());
    row.setDataset(header);
    try {
      classifier.distributionForInstance(row);
    } catch (NullPointerException lacksAField) {
      throw new InvalidClassException(classifier.getClass().getName(), "it lacks a field");
    }
  }

  public static String commandLine(Classifier classifier) throws Exception {
    if (classifier instanceof OtherWekaClassifier) {
      return ((OtherWekaClassifier) classifier).commandLine();
    }
    try {
      return Utils.toCommandLine(classifier);
    } catch (RuntimeException fromAnOlderWeka) {
      // A field that was added since is null.
      return classifier.getClass().getName();
    }
  }

  /** The headers of the first tables that the classifier keeps, as Tables describes them. */
  public static Object[] innerHeaders(Classifier classifier, OtherWeka weka) throws Exception {
    List<Object> described = new ArrayList<>();
    for (Object part : ObjectGraph.parts(Fitted.schemeOf(classifier))) {
      if (Reflection.isA(part, "weka.core.Instances") && described.size() < MOST_INNER_TABLES) {
        Instances header = weka == null ? (Instances) part : weka.bundledHeader(part);
        described.add(Tables.describe(new Instances(header, 0)));
      }
    }
    return described.toArray();
  }

  /** Thrown where Weka would match another model's values by position. */
  static final class Mismatch extends Exception {
    private static final long serialVersionUID = 1;

    Mismatch(String message) {
      super(message);
    }
  }

  public static void checkCommand(String command, Instances table) throws Exception {
    checkLoadedModels(Schemes.make(command), table);
  }

  public static boolean loadsModels(String command) throws Exception {
    return ObjectGraph.parts(Schemes.make(command)).stream()
        .anyMatch(part -> !filesLoadedBy(part).isEmpty());
  }

  private static void checkLoadedModels(Object scheme, Instances table) throws Exception {
    for (Object part : ObjectGraph.parts(scheme)) {
      for (File file : filesLoadedBy(part)) {
        if (part instanceof Vote) {
          // Vote compares the headers itself, as AddCluster does.
          M5.refuseFault(SerializationHelper.readAll(file.getPath()));
        } else if (part instanceof InputMappedClassifier) {
          // It matches the columns by name, but answers in its own order of classes.
          refuseIf(headerOf(file).classAttribute().equalsMsg(table.classAttribute()), file);
        } else {
          refuseIf(headerOf(file).equalHeadersMsg(table), file);
        }
      }
    }
  }

  private static List<File> filesLoadedBy(Object part) {
    List<File> files = new ArrayList<>();
    if (part instanceof Vote) {
      Collections.addAll(files, ((Vote) part).getPreBuiltClassifiers());
      files.removeIf(file -> !file.isFile());
    } else if (part instanceof SerializedClassifier) {
      files.add(((SerializedClassifier) part).getModelFile());
    } else if (part instanceof AddClassification) {
      files.add(((AddClassification) part).getSerializedClassifierFile());
    } else if (part instanceof InputMappedClassifier) {
      files.add(new File(Objects.toString(((InputMappedClassifier) part).getModelPath(), "")));
    }
    // A folder, like an empty path, is Weka's way of naming no file.
    files.removeIf(file -> file.isDirectory() || file.getPath().isEmpty());
    return files;
  }

  /** The scheme is about to load this file whole, so the allow-list has nothing to add. */
  private static Instances headerOf(File file) throws Exception {
    Object[] parts = SerializationHelper.readAll(file.getPath());
    M5.refuseFault(parts);
    if (parts.length < 2 || !(parts[1] instanceof Instances)) {
      throw new Mismatch(file + " has no header to compare this table with");
    }
    return (Instances) parts[1];
  }

  private static void refuseIf(String difference, File file) throws Mismatch {
    if (difference != null) {
      throw new Mismatch(file + " was trained on another header (" + difference + ")");
    }
  }
}
