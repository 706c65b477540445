// Stand-ins to compile specimens against.
package org.junit.platform.commons.annotation;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

@Retention(RetentionPolicy.RUNTIME) public @interface Testable {}
