package wekapet.bridge;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The one method that Python calls: bytes in, bytes out, so any bridge can carry it.
 *
 * <p>A request is [job, handles to release, "Class.method", arguments...]. The work runs on a
 * thread of its own while Python polls, because Weka ignores interrupts and Ctrl-C must not wait.
 */
public final class Gateway {
  private static final int DONE = 0;
  private static final int PENDING = 1;
  private static final int FAILED = 2;
  private static final long POLL_MILLIS = 100;
  // Weka's trees recurse once per level. A stack costs memory only where it is touched.
  private static final long STACK_BYTES = 512L << 20;
  /** The packages whose classes Python calls by their simple names. */
  private static final String[] ROOMS = {
    "platform", "tables", "schemes", "models", "io", "trees", "shapes", "inspect", "versions",
    "experimenter"
  };

  private static final Map<String, Method> METHODS = new ConcurrentHashMap<>();
  private static final Map<Integer, Future<Object>> JOBS = new ConcurrentHashMap<>();
  private static final ExecutorService WORKERS = Executors.newCachedThreadPool(Gateway::newWorker);

  public static byte[] call(byte[] message) {
    try {
      Object[] request = Wire.decode(message);
      int job = (Integer) request[0];
      Handles.release((int[]) request[1]);
      String operation = (String) request[2];
      if (operation.equals("abandon")) {
        Future<Object> abandoned = JOBS.remove(job);
        return Wire.encode(DONE, abandoned != null && abandoned.cancel(true));
      }
      if (!operation.equals("wait")) {
        Method method = METHODS.computeIfAbsent(operation, Gateway::find);
        Object[] arguments = Arrays.copyOfRange(request, 3, request.length);
        JOBS.put(job, WORKERS.submit(() -> method.invoke(null, arguments)));
      }
      return await(job);
    } catch (Throwable failure) {
      return describe(failure);
    }
  }

  /** Long loops call this, so that a job ends soon after Python has abandoned it. */
  public static void stopIfAbandoned() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException();
    }
  }

  private static byte[] await(int job) {
    try {
      Object result = JOBS.get(job).get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      JOBS.remove(job);
      return Wire.encode(DONE, result);
    } catch (TimeoutException | InterruptedException stillRunning) {
      return Wire.encode(PENDING);
    } catch (ExecutionException failure) {
      JOBS.remove(job);
      return describe(failure);
    }
  }

  private static byte[] describe(Throwable failure) {
    while (failure instanceof ExecutionException || failure instanceof InvocationTargetException) {
      failure = failure.getCause();
    }
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof OutOfMemoryError) {
        failure = cause;
      }
    }
    String message = failure.getMessage();
    return Wire.encode(FAILED, failure.getClass().getName(), message == null ? "" : message);
  }

  private static Method find(String operation) {
    String[] parts = operation.split("\\.");
    for (String room : ROOMS) {
      try {
        for (Method method : Class.forName("wekapet." + room + "." + parts[0]).getMethods()) {
          if (method.getName().equals(parts[1]) && Modifier.isStatic(method.getModifiers())) {
            return method;
          }
        }
      } catch (ClassNotFoundException inAnotherRoom) {
        continue;
      }
    }
    throw new IllegalStateException("no such operation: " + operation);
  }

  private static Thread newWorker(Runnable work) {
    Thread thread = new Thread(null, work, "wekapet", STACK_BYTES);
    thread.setDaemon(true);
    thread.setContextClassLoader(Gateway.class.getClassLoader());
    return thread;
  }
}
