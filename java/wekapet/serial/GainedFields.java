package wekapet.serial;

import java.io.InvalidClassException;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamField;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import wekapet.reflect.Reflection;

/**
 * Gives a set-up's schemes the defaults of the options that they have gained since it was saved.
 * Java would leave these zero, and so Discretize of 3.8.1 would get a precision of 0.
 */
final class GainedFields {
  private final Map<Class<?>, Set<String>> savedFields = new HashMap<>();
  private final Set<Class<?>> withLostValues = new HashSet<>();

  void note(Class<?> type, ObjectStreamClass asSaved) {
    savedFields.put(type, names(asSaved, false));
    if (!names(ObjectStreamClass.lookupAny(type), false).containsAll(names(asSaved, true))) {
      withLostValues.add(type);
    }
  }

  void fill(Object object) throws InvalidClassException {
    String name = object.getClass().getName();
    boolean isScheme = name.startsWith("weka.") && !name.startsWith("weka.experiment.");
    if (!isScheme || !Reflection.hasMethod(object, "getOptions")) {
      return;
    }
    try {
      List<Field> gained = new ArrayList<>();
      boolean hasLostValues = false;
      for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
        Set<String> names = names(ObjectStreamClass.lookupAny(type), false);
        names.removeAll(savedFields.getOrDefault(type, new HashSet<>()));
        for (String field : names) {
          gained.add(type.getDeclaredField(field));
        }
        hasLostValues |= withLostValues.contains(type);
      }
      if (gained.isEmpty()) {
        return;
      }
      // Before batch sizes came, in 3.7.12, ensembles kept their seeds in another superclass.
      if (hasLostValues || (has(gained, "m_BatchSize") && has(gained, "m_Seed"))) {
        throw new InvalidClassException(name, "an option may have moved to another field");
      }
      Object fresh = object.getClass().getConstructor().newInstance();
      for (Field field : gained) {
        field.setAccessible(true);
        field.set(object, field.get(fresh));
      }
    } catch (ReflectiveOperationException hasNoDefaults) {
      throw new InvalidClassException(name, "it lacks a field");
    }
  }

  private static boolean has(List<Field> fields, String name) {
    return fields.stream().anyMatch(field -> field.getName().equals(name));
  }

  private static Set<String> names(ObjectStreamClass type, boolean onlyPrimitives) {
    Set<String> names = new HashSet<>();
    for (ObjectStreamField field : type.getFields()) {
      if (field.isPrimitive() || !onlyPrimitives) {
        names.add(field.getName());
      }
    }
    return names;
  }
}
