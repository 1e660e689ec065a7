package wekapet.bridge;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The Java objects that Python holds, by number. */
public final class Handles {
  private static final Map<Integer, Object> OBJECTS = new ConcurrentHashMap<>();
  private static final AtomicInteger LAST = new AtomicInteger();

  public static int hold(Object object) {
    int id = LAST.incrementAndGet();
    OBJECTS.put(id, object);
    return id;
  }

  public static Object get(int id) {
    return OBJECTS.get(id);
  }

  static void release(int[] ids) {
    for (int id : ids) {
      OBJECTS.remove(id);
    }
  }
}
