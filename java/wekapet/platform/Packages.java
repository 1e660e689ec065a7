package wekapet.platform;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import weka.core.Version;
import weka.core.WekaPackageClassLoaderManager;
import weka.core.WekaPackageManager;
import weka.core.logging.ConsoleLogger;
import weka.core.logging.Logger;
import weka.core.packageManagement.DefaultPackage;
import weka.core.packageManagement.DefaultPackageManager;
import weka.core.packageManagement.Dependency;
import weka.core.packageManagement.Package;
import wekapet.versions.OtherWeka;

/**
 * Weka's package manager for the installed packages. It has no repository: Weka's own looks up
 * each dependency there, and so skips a package whose repository it has never cached.
 */
public final class Packages extends DefaultPackageManager {
  private static final String ANY_VERSION = "1000.1000.1000";
  private static final ByteArrayOutputStream COMPLAINTS = new ByteArrayOutputStream();

  private Packages(String wekaVersion) {
    setPackageHome(WekaPackageManager.PACKAGES_DIR);
    setBaseSystemName("weka");
    setBaseSystemVersion(wekaVersion);
  }

  @Override
  public Package getRepositoryPackageInfo(String name, Object version) {
    Properties description = new Properties();
    description.put("PackageName", name);
    description.put("Version", version == null ? ANY_VERSION : version);
    return new DefaultPackage(getPackageHome(), this, description);
  }

  @Override
  protected void saveInstalledPackageCache(List<Package> installed) {}

  /** Weka's complaints are kept for whoever asks for a package that it has skipped. */
  static void load() throws ReflectiveOperationException {
    WekaPackageManager.m_offline = true; // A file in Weka's folder may have said otherwise.
    setting(WekaPackageManager.class, "PACKAGE_MANAGER").set(null, new Packages(Version.VERSION));
    // The usual logger keeps a file in the user's folder.
    Properties logging = (Properties) setting(Logger.class, "m_Properties").get(null);
    logging.put(Logger.class.getName(), ConsoleLogger.class.getName());
    PrintStream usual = System.err;
    System.setErr(new PrintStream(COMPLAINTS, true));
    try {
      WekaPackageManager.loadPackages(false, false, false);
    } finally {
      System.setErr(usual);
    }
  }

  static Field setting(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  /** Whether the bundled Weka has loaded a package, and all that it said while it loaded them. */
  public static Object[] loading(String name) {
    WekaPackageClassLoaderManager loaders =
        WekaPackageClassLoaderManager.getWekaPackageClassLoaderManager();
    return new Object[] {loaders.getPackageClassLoader(name) != null, COMPLAINTS.toString()};
  }

  /** The pairs of key and value in a Description.props. */
  public static Object[] description(byte[] file) throws Exception {
    return pairs(parse(file).getPackageMetaData());
  }

  static Object[] pairs(Map<?, ?> description) {
    return description.entrySet().stream()
        .map(entry -> new Object[] {entry.getKey(), entry.getValue().toString().trim()})
        .toArray();
  }

  /** Whether a package's "Depends" admits this version of another package, or of "weka". */
  public static boolean admits(String depends, String name, String version) throws Exception {
    Packages manager = new Packages(version);
    Package depending = manager.getRepositoryPackageInfo("", null);
    depending.setPackageMetaDataElement("Depends", depends);
    if (name.equals("weka")) {
      return depending.isCompatibleBaseSystem();
    }
    Package other = manager.getRepositoryPackageInfo(name, version);
    for (Dependency needed : depending.getDependencies()) {
      if (needed.getTarget().getPackage().getName().equals(name)) {
        return needed.getTarget().checkConstraint(other);
      }
    }
    return true;
  }

  /** Whether a package is for this system and this Java, and is not switched off in Weka. */
  public static boolean mayRunHere(byte[] description) throws Exception {
    Package asked = parse(description);
    return WekaPackageManager.osAndArchCheck(asked)
        && WekaPackageManager.vmVersionCheck(asked)
        && !WekaPackageManager.m_doNotLoadList.contains(
            asked.getPackageMetaDataElement("PackageName"));
  }

  private static Package parse(byte[] file) throws Exception {
    Properties description = new Properties();
    description.load(new ByteArrayInputStream(file));
    return new DefaultPackage(null, null, description);
  }

  /** The jar of each name that is a class, in another Weka or, if that is null, the bundled one. */
  public static Object[] jarsOf(Object[] names, OtherWeka weka) throws Exception {
    List<String> jars = new ArrayList<>();
    for (Object name : names) {
      try {
        Class<?> type =
            weka == null
                ? WekaPackageClassLoaderManager.forName((String) name, false)
                : weka.loader.loadClass((String) name);
        CodeSource source = type.getProtectionDomain().getCodeSource();
        if (source != null && String.valueOf(source.getLocation()).startsWith("file:")) {
          jars.add(new File(source.getLocation().toURI()).getPath());
        }
      } catch (ClassNotFoundException | LinkageError noClass) {
        continue;
      }
    }
    return jars.toArray();
  }
}
