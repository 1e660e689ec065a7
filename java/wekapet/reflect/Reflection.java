package wekapet.reflect;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Reaches fields and methods by name: protected ones, and those of any version of Weka. */
public final class Reflection {
  private static final Map<Class<?>, Map<String, Field>> FIELDS = new ConcurrentHashMap<>();

  private Reflection() {}

  /** Whether the object's class, or one of its superclasses, has this full name. */
  public static boolean isA(Object object, String className) {
    Class<?> type = object == null ? null : object.getClass();
    while (type != null && !type.getName().equals(className)) {
      type = type.getSuperclass();
    }
    return type != null;
  }

  /** The value of a field, or null if the owner is null or has no such field. */
  public static <T> T get(Object owner, String fieldName) {
    Field field = owner == null ? null : fieldsByName(owner.getClass()).get(fieldName);
    return field == null ? null : get(owner, field);
  }

  @SuppressWarnings("unchecked")
  public static <T> T get(Object owner, Field field) {
    try {
      return (T) field.get(owner);
    } catch (IllegalAccessException refused) {
      throw new IllegalStateException(refused);
    }
  }

  public static void set(Object owner, String fieldName, Object value) {
    set(owner, field(owner.getClass(), fieldName), value);
  }

  public static void set(Object owner, Field field, Object value) {
    try {
      field.set(owner, value);
    } catch (IllegalAccessException refused) {
      throw new IllegalStateException(refused);
    }
  }

  /** A field that the type must have. Code that runs for each node of a tree looks it up once. */
  public static Field field(Class<?> type, String name) {
    Field field = fieldsByName(type).get(name);
    if (field == null) {
      throw new IllegalStateException("this Weka has no " + type.getName() + "." + name);
    }
    return field;
  }

  /** The instance fields that a type declares or inherits. */
  public static Collection<Field> fields(Class<?> type) {
    return fieldsByName(type).values();
  }

  /** A shallow copy of the fields of a type. Returns the target. */
  public static <T> T copy(Class<T> type, T source, T target) {
    for (Field field : fields(type)) {
      set(target, field, get(source, field));
    }
    return target;
  }

  public static boolean hasMethod(Object owner, String name) {
    return Stream.of(owner.getClass().getMethods()).anyMatch(each -> each.getName().equals(name));
  }

  /** Calls a public method of an object, or a static method of a class. */
  public static Object call(Object target, String name, Object... arguments)
      throws ReflectiveOperationException {
    Class<?> type = target instanceof Class ? (Class<?>) target : target.getClass();
    Class<?>[] types = new Class<?>[arguments.length];
    for (int i = 0; i < types.length; i++) {
      Class<?> own = arguments[i].getClass();
      types[i] = own == Integer.class ? int.class : own == Double.class ? double.class : own;
    }
    return type.getMethod(name, types).invoke(target, arguments);
  }

  /** The elements of a list or an array; anything else, and a table, is its own one element. */
  public static Object[] elements(Object value) {
    if (value instanceof List && !isA(value, "weka.core.Instances")) {
      return ((List<?>) value).toArray();
    }
    return value instanceof Object[] ? (Object[]) value : new Object[] {value};
  }

  private static Map<String, Field> fieldsByName(Class<?> type) {
    Map<String, Field> known = FIELDS.get(type);
    return known != null ? known : FIELDS.computeIfAbsent(type, Reflection::findFields);
  }

  private static Map<String, Field> findFields(Class<?> type) {
    Map<String, Field> found = new LinkedHashMap<>();
    // The fields of Java's own classes are closed to reflection.
    for (; type != null && !isJavasOwn(type); type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          field.setAccessible(true);
          // A field that a subclass hides is still copied, under a name that no one asks for.
          found.put(found.containsKey(field.getName()) ? field.toString() : field.getName(), field);
        }
      }
    }
    return found;
  }

  private static boolean isJavasOwn(Class<?> type) {
    return type.getName().matches("(javax?|jdk|sun|com\\.sun)\\..*");
  }
}
