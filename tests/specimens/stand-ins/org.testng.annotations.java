// Stand-ins to compile specimens against.
package org.testng.annotations;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

@Retention(RetentionPolicy.RUNTIME) public @interface Test { String[] groups() default {}; }
@Retention(RetentionPolicy.RUNTIME) public @interface BeforeMethod {}
@Retention(RetentionPolicy.RUNTIME) public @interface AfterMethod {}
@Retention(RetentionPolicy.RUNTIME) public @interface BeforeClass {}
@Retention(RetentionPolicy.RUNTIME) public @interface BeforeTest {}
@Retention(RetentionPolicy.RUNTIME) public @interface BeforeSuite {}
@Retention(RetentionPolicy.RUNTIME) public @interface Factory {}
@Retention(RetentionPolicy.RUNTIME) public @interface DataProvider {}
