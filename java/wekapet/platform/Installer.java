package wekapet.platform;

import java.io.File;
import java.io.PrintStream;
import java.net.URL;
import java.nio.file.Files;
import weka.core.WekaPackageManager;
import weka.core.packageManagement.DefaultPackageManager;

/** Weka's package manager with its repository. No other class reaches the network. */
public final class Installer extends DefaultPackageManager {
  private static final long MOST_BYTES = 2L << 30;
  private static final int MEGABYTES_BETWEEN_LINES = 10;

  private Installer(String folder) throws ReflectiveOperationException {
    // Weka limits only the wait for a connection.
    System.getProperties().putIfAbsent("sun.net.client.defaultReadTimeout", "60000");
    establishProxy();
    setPackageHome(new File(folder));
    setPackageRepositoryURL((URL) Packages.setting(WekaPackageManager.class, "REP_URL").get(null));
  }

  /** The repository's versions of a package, newest first. */
  public static Object[] versions(String name) throws Exception {
    return new Installer("").getRepositoryPackageVersions(name).toArray();
  }

  public static Object[] description(String name, String version) throws Exception {
    Installer installer = new Installer("");
    return Packages.pairs(installer.getRepositoryPackageInfo(name, version).getPackageMetaData());
  }

  /** Gives the path of the zip, which is in the folder. */
  public static String download(String address, String folder) throws Exception {
    return new Installer(folder).downloadArchive(new URL(address), "zip").getPath();
  }

  /** Unpacks a zip below the folder, and downloads any further libraries that it names. */
  public static void unpack(String zip, String folder) throws Exception {
    new Installer(folder).installPackageFromArchive(zip);
  }

  /** Weka's own has no limit, and leaves its temporary file behind. */
  @Override
  protected File downloadArchive(URL address, String extension, PrintStream... unused)
      throws Exception {
    Download download = new Download();
    try {
      File whole = super.downloadArchive(address, extension, download);
      return Files.move(whole.toPath(), getPackageHome().toPath().resolve(whole.getName())).toFile();
    } finally {
      download.file.delete();
    }
  }

  /** Weka prints one line, which ends with the file's path, and then prints after each block. */
  private static final class Download extends PrintStream {
    private File file = new File("");
    private long nextLine = MEGABYTES_BETWEEN_LINES;

    Download() {
      super(System.err);
    }

    @Override
    public void println(String announcement) {
      file = new File(announcement.substring(announcement.indexOf(": ") + 2));
      file.deleteOnExit();
    }

    @Override
    public void print(String progress) {
      if (file.length() > MOST_BYTES) {
        throw new IllegalStateException("it is larger than " + (MOST_BYTES >> 30) + " GB");
      }
      if (file.length() >> 20 >= nextLine) {
        System.err.println(nextLine + " MB have arrived.");
        nextLine += MEGABYTES_BETWEEN_LINES;
      }
    }
  }
}
