package wekapet.platform;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.reflect.Field;
import java.util.Map;
import weka.classifiers.trees.NBTree;
import weka.core.ClassCache;
import weka.core.ClassDiscovery;
import weka.core.Version;
import weka.core.WekaPackageClassLoaderManager;
import weka.core.WekaPackageManager;
import wekapet.J48Variant;
import wekapet.LaplaceIBk;
import wekapet.fast.FastPaths;
import wekapet.fast.Members;
import wekapet.reflect.Reflection;
import wekapet.serial.M5;

/** Sets up the JVM and reports on it. */
public final class Platform {
  private static final double MEGABYTE = 1 << 20;

  private Platform() {}

  /** For a JVM that wekapet started. */
  public static void configure(boolean hasPackages) throws Exception {
    M5.mendBundled();
    // Some schemes print as they learn, and stdout is for results.
    System.setOut(System.err);
    if (hasPackages) {
      Packages.load();
    }
  }

  /**
   * For a JVM that was already running: Weka's look-up by name cannot see a jar added late. Gives
   * the folder of that JVM's packages.
   */
  public static String join() throws IOException, NoSuchFieldException {
    M5.mendBundled();
    ClassDiscovery.clearCache(); // This also builds the list of classes.
    Field cacheField = ClassDiscovery.class.getDeclaredField("m_ClassCache");
    cacheField.setAccessible(true);
    ClassCache cache = Reflection.get(null, cacheField);
    Object manager = WekaPackageClassLoaderManager.getWekaPackageClassLoaderManager();
    Map<String, ClassLoader> loaders = Reflection.get(manager, "m_classBasedClassLoaderLookup");
    Class<?>[] learners = {NBTree.class, LaplaceIBk.class, J48Variant.class};
    for (Class<?> learner : learners) {
      cache.add(learner.getName());
      loaders.putIfAbsent(learner.getName(), learner.getClassLoader());
    }
    loaders.putIfAbsent(Members.STAND_IN.getName(), Members.STAND_IN.getClassLoader());
    return WekaPackageManager.PACKAGES_DIR.getAbsolutePath();
  }

  /**
   * Weka's version, Java's version and home, the largest heap in megabytes, and whether the fast
   * paths suit this Weka.
   */
  public static Object[] describe() {
    return new Object[] {
      Version.VERSION.trim(),
      System.getProperty("java.version"),
      System.getProperty("java.home"),
      (int) (Runtime.getRuntime().maxMemory() / MEGABYTE),
      FastPaths.suitThisWeka()
    };
  }

  /** Megabytes of heap in use after a collection. */
  public static double[] liveHeap() {
    System.gc();
    long bytes = 0;
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      bytes += pool.getType() == MemoryType.HEAP ? pool.getCollectionUsage().getUsed() : 0;
    }
    return new double[] {bytes / MEGABYTE};
  }
}
