package wekapet.reflect;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import weka.core.Instances;

/** Finds the parts of a scheme at any depth, by walking it as serialisation does. */
public final class ObjectGraph {
  private ObjectGraph() {}

  /** Every object of Weka's or wekapet's within a scheme, but for the bundled Weka's rows. */
  public static List<Object> parts(Object scheme) throws IOException {
    List<Object> parts = find(scheme, Object.class);
    parts.removeIf(part -> !part.getClass().getName().startsWith("weka"));
    return parts;
  }

  /** Every object of a type that can be reached from the root. */
  public static <T> List<T> find(Object root, Class<T> type) throws IOException {
    List<T> found = new ArrayList<>();
    OutputStream nowhere =
        new OutputStream() {
          @Override
          public void write(int value) {}

          @Override
          public void write(byte[] values, int offset, int length) {}
        };
    try (ObjectOutputStream walk =
        new ObjectOutputStream(nowhere) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected Object replaceObject(Object object) {
            if (type.isInstance(object)) {
              found.add(type.cast(object));
            }
            return object instanceof Instances ? null : object;
          }
        }) {
      walk.writeObject(root);
    }
    return found;
  }
}
