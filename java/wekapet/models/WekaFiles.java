package wekapet.models;

import java.io.File;
import java.io.InvalidClassException;
import java.io.StreamCorruptedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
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
import wekapet.schemes.Schemes;
import wekapet.serial.M5;
import wekapet.serial.Storage;
import wekapet.tables.Tables;

/** Classifiers that were fitted elsewhere: in Weka's own .model files, or in this JVM. */
public final class WekaFiles {
  private static final int MOST_INNER_TABLES = 20;

  private WekaFiles() {}

  /** [the first object's class, the classifier or false, its header or false]. */
  public static Object[] open(byte[] bytes, Object[] alsoAllowed) throws Exception {
    Object[] parts = Storage.readModel(bytes, alsoAllowed, null);
    return new Object[] {
      parts[0] == null ? "null" : parts[0].getClass().getName(),
      parts[0] instanceof Classifier ? parts[0] : null,
      parts[1] instanceof Instances ? checkedHeader((Instances) parts[1]) : null
    };
  }

  private static Instances checkedHeader(Instances table) throws StreamCorruptedException {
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

  public static String commandLine(Classifier classifier) {
    try {
      return Utils.toCommandLine(classifier);
    } catch (RuntimeException fromAnOlderWeka) {
      // A field that was added since is null.
      return classifier.getClass().getName();
    }
  }

  /** The headers of the first tables that the classifier keeps, as Tables describes them. */
  public static Object[] innerHeaders(Classifier classifier) throws Exception {
    return Storage.find(classifier, Instances.class).stream()
        .limit(MOST_INNER_TABLES)
        .map(table -> Tables.describe(new Instances(table, 0)))
        .toArray();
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
    Object scheme = Schemes.make(command);
    return !wholeHeaderFiles(scheme).isEmpty()
        || !mappingClassifiers(scheme).isEmpty()
        || !votersFiles(scheme).isEmpty();
  }

  private static void checkLoadedModels(Object scheme, Instances table) throws Exception {
    for (File file : wholeHeaderFiles(scheme)) {
      refuseIf(headerOf(file).equalHeadersMsg(table), file);
    }
    for (InputMappedClassifier mapping : mappingClassifiers(scheme)) {
      // It matches the columns by name, but answers in its own order of classes.
      File file = new File(mapping.getModelPath());
      refuseIf(headerOf(file).classAttribute().equalsMsg(table.classAttribute()), file);
    }
    // Vote compares the headers itself, as AddCluster does.
    for (File file : votersFiles(scheme)) {
      M5.refuseFault(SerializationHelper.readAll(file.getPath()));
    }
  }

  private static List<File> votersFiles(Object scheme) throws Exception {
    List<File> files = new ArrayList<>();
    for (Vote vote : Storage.find(scheme, Vote.class)) {
      Collections.addAll(files, vote.getPreBuiltClassifiers());
    }
    files.removeIf(file -> !file.isFile());
    return files;
  }

  private static List<File> wholeHeaderFiles(Object scheme) throws Exception {
    List<File> files = new ArrayList<>();
    for (SerializedClassifier one : Storage.find(scheme, SerializedClassifier.class)) {
      files.add(one.getModelFile());
    }
    for (AddClassification one : Storage.find(scheme, AddClassification.class)) {
      files.add(one.getSerializedClassifierFile());
    }
    // A folder is Weka's way of naming no file.
    files.removeIf(File::isDirectory);
    return files;
  }

  private static List<InputMappedClassifier> mappingClassifiers(Object scheme) throws Exception {
    List<InputMappedClassifier> found = Storage.find(scheme, InputMappedClassifier.class);
    found.removeIf(one -> one.getModelPath() == null || one.getModelPath().isEmpty());
    return found;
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
