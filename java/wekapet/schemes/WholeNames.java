package wekapet.schemes;

import java.lang.reflect.Field;
import java.util.ArrayList;
import weka.core.ClassCache;
import weka.core.ClassDiscovery;
import wekapet.reflect.Reflection;

/**
 * Weka's list of classes while a command line is read. Weka completes a nested name by its last
 * letters, so Logistic would also be SimpleLogistic. Here only whole parts of a name match.
 */
final class WholeNames extends ClassCache {
  private static final long serialVersionUID = 1;

  private final transient Field place = ClassDiscovery.class.getDeclaredField("m_ClassCache");
  private final ClassCache wekas;

  /** It takes the place of Weka's list until it is closed. */
  WholeNames() throws NoSuchFieldException {
    ClassDiscovery.clearCache(); // This also builds Weka's list.
    place.setAccessible(true);
    wekas = Reflection.get(null, place);
    m_Cache = Reflection.get(wekas, "m_Cache");
    Reflection.set(null, place, this);
  }

  @Override
  protected void initializeNew() {}

  @Override
  public ArrayList<String> find(String written) {
    String start = written.startsWith(".") ? written : "." + written;
    ArrayList<String> found = wekas.find(written);
    found.removeIf(name -> !("." + name).contains(start));
    return found;
  }

  void close() {
    Reflection.set(null, place, wekas);
  }
}
