package wekapet.serial;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectOutputStream;
import wekapet.reflect.Reflection;

/** Java serialisation, reading only the classes that models are made of. */
public final class Storage {
  /**
   * Something is not on the allow-list. The message has a line for its class, one for the further
   * file that it would load, and one for each class of a Weka package that came before it.
   */
  public static final class Refused extends InvalidClassException {
    private static final long serialVersionUID = 1;

    public Refused(String className, String file, String... packageClasses) {
      super(className + "\n" + file.replace('\n', ' ') + "\n" + String.join("\n", packageClasses));
    }
  }

  private Storage() {}

  public static byte[] write(Object... objects) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream stream = new ObjectOutputStream(bytes)) {
      for (Object object : objects) {
        stream.writeObject(object);
      }
    }
    return bytes.toByteArray();
  }

  /** Weka's readers, and python-weka-wrapper3's, take a bare byte for the end of the objects. */
  public static byte[] writeWithHidden(Object shown, Object hidden) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream stream = new ObjectOutputStream(bytes)) {
      stream.writeObject(shown);
      stream.writeByte(0);
      stream.writeObject(hidden);
    }
    return bytes.toByteArray();
  }

  /**
   * The first {@code count} objects; null for each that the stream does not have.
   *
   * <p>{@code alsoAllowed} holds the beginnings of further class names that the caller trusts.
   */
  public static Object[] read(byte[] bytes, int count, Object[] alsoAllowed) throws Exception {
    return read(bytes, count, alsoAllowed, null);
  }

  /** The same, with the classes of another Weka if {@code otherWeka} is not null. */
  static Object[] read(byte[] bytes, int count, Object[] alsoAllowed, ClassLoader otherWeka)
      throws Exception {
    ByteArrayInputStream source = new ByteArrayInputStream(bytes);
    try (ModelStream stream = new ModelStream(source, new AllowList(alsoAllowed), otherWeka)) {
      Object[] objects = new Object[count];
      for (int i = 0; i < count && (i == 0 || source.available() > 0); i++) {
        if (i > 0) {
          stream.skipBytes(1); // Only writeWithHidden's byte: an object is never skipped.
        }
        objects[i] = stream.readChecked();
      }
      return objects;
    }
  }

  /**
   * The two objects of a .model file, with the header second. Programs also save the header first,
   * or both in one list or array.
   */
  public static Object[] readModel(byte[] bytes, Object[] alsoAllowed, ClassLoader otherWeka)
      throws Exception {
    Object[] parts = read(bytes, 2, alsoAllowed, otherWeka);
    Object[] listed = Reflection.elements(parts[0]);
    if (listed.length == 2 && parts[1] == null) {
      parts = isTable(listed[0]) != isTable(listed[1]) ? listed : parts;
    }
    return isTable(parts[0]) && parts[1] != null ? new Object[] {parts[1], parts[0]} : parts;
  }

  private static boolean isTable(Object object) {
    return Reflection.isA(object, "weka.core.Instances");
  }
}
