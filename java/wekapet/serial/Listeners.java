package wekapet.serial;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;

/**
 * Stands in for Swing's EventListenerList in a set-up. That class initialises whatever classes the
 * file names as its listeners' types, which no allow-list sees. This one drops the listeners.
 */
public final class Listeners implements Serializable {
  private static final long serialVersionUID = 1;

  // Its presence tells the reader that further data follows, to be skipped.
  private void writeObject(ObjectOutputStream stream) throws IOException {
    stream.defaultWriteObject();
  }

  private Object readResolve() {
    return new javax.swing.event.EventListenerList();
  }
}
